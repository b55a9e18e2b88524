/** Anything shorter would be found in ordinary text. */
export const SHORTEST_KEY = 12;

/** Leaves out the variables that `isWithheld` names. Their secrets go too where they stand under a second name, or in a URL. */
export function withoutVariables(env: NodeJS.ProcessEnv, isWithheld: (name: string) => boolean): NodeJS.ProcessEnv {
  const all = Object.entries(env);
  const secrets = all.flatMap(([name, value]) =>
    value && isWithheld(name) && /_(TOKEN|SECRET|KEY)$/.test(name) ? value : [],
  );
  const reveals = (value: string) =>
    secrets.some((secret) => (secret.length < SHORTEST_KEY ? value === secret : value.includes(secret)));
  return Object.fromEntries(all.filter(([name, value = '']) => !isWithheld(name) && !reveals(value)));
}
