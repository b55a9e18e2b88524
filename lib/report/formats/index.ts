import { cargoJson } from './cargo-json.ts';
import { checkstyle } from './checkstyle.ts';
import { ctrf } from './ctrf.ts';
import { eslintJson } from './eslint-json.ts';
import { gccStyle } from './gcc-style.ts';
import { goTestJson } from './go-test-json.ts';
import { jestJson } from './jest-json.ts';
import { junit } from './junit/index.ts';
import { sarif } from './sarif.ts';
import { tap } from './tap.ts';
import { trx } from './trx.ts';
import { tsc } from './tsc.ts';

export const XML_FORMATS = [junit, trx, checkstyle];
export const JSON_FORMATS = [jestJson, ctrf, sarif, eslintJson];
export const LINE_FORMATS = [goTestJson, cargoJson, tap, tsc, gccStyle];

/** The formats of tools that print nothing when all is well. */
export const SILENT_FORMATS = [tsc, gccStyle];
