export const anyOf = (...patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => source).join('|'));
export const everywhere = (pattern: RegExp) => new RegExp(pattern.source, `${pattern.flags}g`);
