import { cargoJson } from './cargo-json.ts';
import { checkstyle } from './checkstyle.ts';
import { ctrf } from './ctrf.ts';
import { eslintJson } from './eslint-json.ts';
import { goTestJson } from './go-test-json.ts';
import { jestJson } from './jest-json.ts';
import { junit } from './junit/index.ts';
import { playwrightJson } from './playwright-json.ts';
import { sarif } from './sarif.ts';
import { stylelintJson } from './stylelint-json.ts';
import { tap } from './tap.ts';
import { trx } from './trx.ts';

export const XML_FORMATS = [junit, trx, checkstyle];
export const JSON_FORMATS = [jestJson, ctrf, sarif, eslintJson, stylelintJson, playwrightJson];
export const LINE_FORMATS = [goTestJson, cargoJson, tap];

/** What a log of findings is called. Its tools print nothing when all is well. The rows are in ../log/rows.ts. */
export const LOG_FORMATS = ['tsc', 'gcc-style'];
