import { type Clues, lineNumber } from '../format.ts';
import { attribute, type XmlFormat } from '../syntax/xml.ts';

export const checkstyle: XmlFormat = {
  name: 'checkstyle',
  listsTests: false,
  claims: (root) => root === 'checkstyle',
  open(sink) {
    let clues: Clues = {};
    return {
      open(element, attributes) {
        if (element === 'file') {
          clues = { paths: [attribute(attributes, 'name')] };
          sink.add({ kind: 'lint', status: 'passed', clues });
        } else if (element === 'error' && /^(?:error|fatal)$/i.test(attributes.severity || 'error')) {
          const [name, message] = [attribute(attributes, 'source'), attribute(attributes, 'message')];
          sink.add({ kind: 'lint', status: 'failed', clues, name, message, line: lineNumber(attributes.line) });
        }
        return element === 'exception';
      },
      close(element, message) {
        if (element === 'exception') sink.add({ kind: 'lint', status: 'failed', clues, message });
        if (element === 'file') clues = {};
      },
    };
  },
};
