// The extension's side of the rules that the daemon also applies, as globals for the tests.

import * as consent from "../../extension/consent.js";
import { isGraphqlQuery } from "../../extension/graphql.js";

Object.assign(globalThis, { consent, isGraphqlQuery });
