// The extension's redaction, as globals that the tests can call.

import { setListening } from "../../extension/page/listening.js";
import { secretsShown } from "../../extension/page/shown.js";
import { describeTarget } from "../../extension/page/target.js";
import * as typedSecrets from "../../extension/page/typed-secrets.js";
import * as redact from "../../extension/redaction/redact.js";

setListening(new AbortController());
Object.assign(globalThis, redact, typedSecrets, { describeTarget, secretsShown });
