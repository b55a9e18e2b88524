import { countUpTo } from '../util.ts';
import type { Piece } from './source.ts';

export interface Span {
  start: number;
  end: number;
}

/** What the grammars call each construct that the rules care about. */
export const TYPES = {
  comment: 'comment line_comment block_comment',
  string:
    'string template_string regex jsx_text interpreted_string_literal raw_string_literal rune_literal string_literal char_literal character_literal',
  number:
    'number integer float int_literal float_literal integer_literal decimal_integer_literal hex_integer_literal decimal_floating_point_literal',
  boolean: 'true false boolean_literal',
  list: 'array list tuple array_expression literal_value array_initializer element_value_array_initializer',
  call: 'call call_expression method_invocation macro_invocation',
  member: 'member_expression attribute selector_expression field_expression field_access scoped_identifier',
  binary: 'binary_expression boolean_operator comparison_operator instanceof_expression',
  unary: 'unary_expression not_operator',
  wrapper: 'parenthesized_expression expression_statement expression_list as_expression reference_expression',
  function:
    'function_declaration function_expression arrow_function method_definition generator_function_declaration function_definition lambda method_declaration func_literal function_item closure_expression lambda_expression',
  class: 'class_definition class_declaration mod_item',
  block: 'program module source_file block statement_block statement_list',
  branch: 'if_statement if_expression elif_clause ternary_expression conditional_expression',
  switch:
    'switch_statement switch_expression expression_switch_statement type_switch_statement select_statement match_statement match_expression',
  loop: 'for_statement for_in_statement enhanced_for_statement while_statement do_statement for_expression while_expression loop_expression',
  try: 'try_statement try_with_resources_statement',
  handler: 'catch_clause except_clause',
  exit: 'return_statement return_expression break_statement break_expression continue_statement continue_expression',
  throw: 'throw_statement raise_statement',
  import: 'import_statement import_from_statement import_declaration use_declaration',
  definition: 'variable_declarator assignment short_var_declaration const_spec var_spec let_declaration const_item',
  update:
    'assignment_expression assignment_statement augmented_assignment augmented_assignment_expression compound_assignment_expr update_expression inc_statement dec_statement',
};

export type Role = keyof typeof TYPES;

export const ROLES = new Map(
  Object.entries(TYPES).flatMap(([role, types]) => types.split(' ').map((type) => [type, role as Role])),
);

/** A named node of tree-sitter's tree. Comments are no one's children. */
export interface Node extends Piece {
  type: string;
  role?: Role;
  /** What it is to its parent, such as `condition`. */
  field?: string;
  parent?: Node;
  children: Node[];
  /** Its place among its parent's children. */
  index: number;
}

export const childOf = (node: Node | undefined, ...fields: string[]) =>
  node?.children.find(({ field = '' }) => fields.includes(field));
export const targetOf = (assignment: Node) => childOf(assignment, 'name', 'left', 'pattern') ?? assignment.children[0];
export const assignedValue = (assignment: Node) => childOf(assignment, 'value', 'right');
export const siblingOf = ({ parent, index }: Node, step: number) => parent?.children[index + step];
export const holds = (outer: Span, inner: Span) => outer.start <= inner.start && inner.end <= outer.end;

/** How many of the `spans`, which are in the order of the text, start before a position. */
export const countBefore = (spans: Span[], at: number) => countUpTo(spans, at - 1, ({ start }) => start);

/** The node itself, and then each one around it. */
export function outward(from: Node | undefined): Node[] {
  const nodes: Node[] = [];
  for (let node = from; node; node = node.parent) nodes.push(node);
  return nodes;
}

export function closest(from: Node | undefined, wanted: (node: Node) => boolean): Node | undefined {
  for (let node = from; node; node = node.parent) if (wanted(node)) return node;
  return undefined;
}

export const statementOf = (node: Node) => closest(node, ({ parent }) => parent?.role === 'block') ?? node;

export const unwrapped = (node: Node): Node =>
  node.role === 'wrapper' && node.children[0] ? unwrapped(node.children[0]) : node;
