import { readReport } from '../../lib/report/read.ts';

export const REPOSITORY = '/checkout/shop';

export const read = (content, tracked = [], options = {}) =>
  readReport(
    { name: 'the.report', bytes: Buffer.from(content) },
    { repository: REPOSITORY, tracked, env: {}, ...options },
  );

/** Each failure as `file:line | name | first line of the message`. */
export const brief = ({ failures }) =>
  failures.map(
    ({ file, line, name = '', message = '' }) =>
      `${file}${line ? `:${line}` : ''} | ${name} | ${message.split('\n')[0]}`,
  );

export const suite = (cases, attributes = 'name="all"') =>
  `<testsuites><testsuite ${attributes}>${cases}</testsuite></testsuites>`;
export const failing = (attributes, text = 'no') => `<testcase ${attributes}><failure>${text}</failure></testcase>`;
export const jsonLines = (...events) =>
  events.map((event) => `${typeof event === 'string' ? event : JSON.stringify(event)}\n`).join('');
