import fs from 'node:fs';
import { createRequire } from 'node:module';
import Ajv from 'ajv';
import addFormats from 'ajv-formats';

// The package's entry point would load every edition of GitHub: some 400 MB.
const file = createRequire(import.meta.url).resolve('@octokit/openapi/generated/api.github.com.json');
const description = JSON.parse(fs.readFileSync(file, 'utf8'));

function resolve(node) {
  if (!node?.$ref) return node;
  const [, , section, name] = node.$ref.split('/');
  return resolve(description.components[section][name]);
}

/** OpenAPI's dialect as plain JSON Schema, with references followed. */
function toJsonSchema(node) {
  if (Array.isArray(node)) return node.map(toJsonSchema);
  if (typeof node !== 'object' || node === null) return node;
  const { nullable, example: _, ...rest } = resolve(node);
  const schema = Object.fromEntries(Object.entries(rest).map(([key, value]) => [key, toJsonSchema(value)]));
  return nullable ? { anyOf: [{ type: 'null' }, schema] } : schema;
}

const ajv = addFormats(new Ajv({ strict: false, logger: false, validateSchema: false, code: { optimize: false } }));
const compiled = new Map();

function check(schema, value, what) {
  if (!compiled.has(schema)) compiled.set(schema, ajv.compile(toJsonSchema(schema)));
  const validate = compiled.get(schema);
  if (!validate(value)) throw new Error(ajv.errorsText(validate.errors, { dataVar: what }));
}

const BLANKS = { integer: 0, number: 0, boolean: false, array: [] };
const BLANK_STRINGS = { uri: 'https://github.invalid/', 'date-time': '2020-01-01T00:00:00Z' };

/** Adds blanks for required fields that `value` leaves out, and refuses fields that the description doesn't have. */
function complete(reference, value, where) {
  const schema = resolve(reference);
  if (value === null || (value === undefined && schema.nullable)) return null;
  if (schema.allOf?.length > 1) {
    const parts = schema.allOf.map(resolve);
    const properties = Object.assign({}, ...parts.map((part) => part.properties));
    return complete({ properties, required: parts.flatMap((part) => part.required ?? []) }, value, where);
  }
  const [variant] = schema.anyOf ?? schema.oneOf ?? schema.allOf ?? [];
  if (variant && !schema.properties) return complete(variant, value, where);
  if (Array.isArray(value)) return value.map((item) => complete(schema.items, item, where));
  if (!schema.properties)
    return (
      value ??
      schema.enum?.[0] ??
      BLANKS[schema.type] ??
      (schema.type === 'object' ? {} : (BLANK_STRINGS[schema.format] ?? ''))
    );
  const names = new Set([...(schema.required ?? []), ...Object.keys(value ?? {})]);
  return Object.fromEntries(
    [...names].map((name) => {
      if (!schema.properties[name]) throw new Error(`${where}.${name} is not in GitHub's description`);
      return [name, complete(schema.properties[name], value?.[name], `${where}.${name}`)];
    }),
  );
}

const operations = Object.entries(description.paths).flatMap(([template, methods]) =>
  Object.entries(methods).map(([method, operation]) => ({ ...operation, template, method: method.toUpperCase() })),
);

/** One operation of GitHub's published REST description, as a judge of requests and answers. */
export function describeOperation(id) {
  const operation = operations.find(({ operationId }) => operationId === id);
  const parameters = (operation.parameters ?? []).map(resolve);
  const pattern = new RegExp(`^${operation.template.replace(/\{(\w+)\}/g, '(?<$1>[^/]+)')}$`);
  return {
    id,
    matches: (method, url) => method === operation.method && pattern.test(url.pathname),

    /** Returns the path and query parameters. */
    checkRequest(url, body) {
      const inPath = Object.entries(pattern.exec(url.pathname).groups ?? {}).map(([name, text]) => [
        name,
        decodeURIComponent(text),
      ]);
      const given = [...inPath, ...url.searchParams].map(([name, text]) => {
        const schema = resolve(parameters.find((parameter) => parameter.name === name)?.schema);
        if (!schema) throw new Error(`${id} has no parameter ${name}`);
        const value = ['integer', 'boolean'].includes(schema.type) ? JSON.parse(text) : text;
        check(schema, value, `${id} ${name}`);
        return [name, value];
      });
      const schema = operation.requestBody?.content['application/json'].schema;
      if (body !== undefined || operation.requestBody?.required) check(schema, body, `${id} request`);
      const unknown = Object.keys(body ?? {}).find((name) => !resolve(schema).properties[name]);
      if (unknown) throw new Error(`${id} takes no ${unknown}`);
      return Object.fromEntries(given);
    },

    /** Returns the body to send. */
    completeAnswer(status, body) {
      if (!operation.responses[status]) throw new Error(`${id} never answers ${status}`);
      const schema = resolve(operation.responses[status]).content?.['application/json']?.schema;
      if (!schema) return undefined;
      const answer = complete(schema, body, `${id} answer`);
      check(schema, answer, `${id} answer`);
      return answer;
    },
  };
}
