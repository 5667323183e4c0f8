// Takes secrets out of an action, in the page and again in the worker. The daemon's
// redaction/redactor.py does the same, and tests hold the two to the same results.

globalThis.alloyRedaction = (() => {
  const { values, numbers, shapes, ibanLengths, wordsOf, says, namedKind } = globalThis.alloyRules;
  const { topics, nearby, phraseWords } = globalThis.alloyRules;
  const digests = globalThis.alloyDigests;
  /** Fields whose text is the extension's own. */
  const STRUCTURE = /^(id|kind|secret|family|tone|method|rewritten|path|region)$/;
  /** Fields that are the site's code, where a typed secret appears only by chance. */
  const MARKUP = /^(tag|role|classes|shape|type|autocomplete)$/;
  const MAX_CARD_GROUPS = 5;
  const MAX_NAMES = 100;
  const SHORTEST_PHRASE = 12;
  /** How many characters from its topic a secret may start: a key on either side, others after it. */
  const KEY_REACH = 1000;
  const REACH = 120;

  // Until the daemon's key arrives, markers match nothing and give nothing away.
  let key = [...crypto.getRandomValues(new Uint8Array(32))]
    .map((n) => (n % 16).toString(16))
    .join("");
  /** @type {RegExp[]} */
  let patterns = [];
  /** Names of secret fields by tab, as a GET form puts them in the next address. @type {Map<string, SecretKind>} */
  const secretNames = new Map();

  /** @typedef {{tab?: number, typed?: Map<string, SecretKind>}} Scene */

  /** @param {RegExp} rule @param {string} text */
  const has = (rule, text) => text.search(rule) >= 0;
  /** @param {string} text */
  const compact = (text) => text.replace(/[ \t\n+.-]/g, "").toUpperCase();
  /** @param {RegExpExecArray} match @param {SecretKind} kind @returns {SecretSpan} of its last group */
  const spanOf = (match, kind) => {
    const end = match.index + match[0].length;
    return { start: end - match[match.length - 1].length, end, kind };
  };

  /** @param {string} piece */
  function undisguised(piece) {
    if (piece === "%C2%A0") return " ";
    if (piece[0] === "%") return String.fromCharCode(Number.parseInt(piece.slice(-2), 16));
    if (piece >= "\uff10") return piece.normalize("NFKC");
    return piece >= "\u2010" && piece <= "\u2013" ? "-" : " ";
  }

  /** @param {string} text @param {Record<string, RegExp>} rules */
  function* byRules(text, rules) {
    for (const [name, rule] of Object.entries(rules)) {
      const kind = /** @type {SecretKind} */ (name.split("_")[0]);
      for (const match of text.matchAll(rule)) {
        if (digests.byRule[name]?.(compact(match[0])) ?? true) yield spanOf(match, kind);
      }
    }
  }

  /** @param {string} text @returns {Generator<SecretSpan>} */
  function* cards(text) {
    for (const run of text.matchAll(shapes.digits)) {
      const groups = [...(run[1] ?? "").matchAll(/\d+/g)];
      for (const [first, opening] of groups.entries()) {
        const parts = [];
        for (const group of groups.slice(first, first + MAX_CARD_GROUPS)) {
          parts.push(group[0]);
          const digits = parts.join("");
          if (!has(shapes.issuer, digits) || !has(shapes.grouping, parts.join(" "))) continue;
          const end = run.index + group.index + group[0].length;
          if (digests.luhn(digits)) yield { start: run.index + opening.index, end, kind: "card" };
        }
      }
    }
  }

  /** @param {string} text @returns {Generator<SecretSpan>} */
  function* ibans(text) {
    for (const match of text.matchAll(shapes.iban)) {
      const length = ibanLengths.get(match[0].slice(0, 2).toUpperCase()) ?? 0;
      const whole = match[0] + match[1];
      const code = compact(whole).slice(0, length);
      if (!length || code.length < length || !digests.iban(code)) continue;
      const end = match.index + [...whole.matchAll(/\w/g)][length - 1].index + 1;
      if (!/[a-z\d]/i.test(text.charAt(end))) yield { start: match.index, end, kind: "identifier" };
    }
  }

  /** Secrets known only by the words near them. @param {string} text @returns {Generator<SecretSpan>} */
  function* byTopics(text) {
    for (const [name, topic] of Object.entries(topics)) {
      const places = [...text.matchAll(topic)].map((match) => match.index);
      if (!places.length) continue;
      const kind = /** @type {SecretKind} */ (name.split("_")[0]);
      const [least, most] = kind === "key" ? [-KEY_REACH, KEY_REACH] : [1, REACH];
      for (const match of text.matchAll(nearby[name])) {
        const isNear = places.some((at) => at + least <= match.index && match.index <= at + most);
        if (isNear) yield spanOf(match, kind);
      }
    }
  }

  /** @param {string} text @returns {Generator<SecretSpan>} */
  function* phrases(text) {
    for (const run of text.matchAll(shapes.word_run)) {
      let [count, start] = [0, 0];
      for (const word of run[0].matchAll(/[A-Za-z]+/g)) {
        count = phraseWords.has(word[0].toLowerCase()) ? count + 1 : 0;
        if (count === 1) start = run.index + word.index;
        const end = run.index + word.index + word[0].length;
        if (count >= SHORTEST_PHRASE) yield { start, end, kind: "key" };
      }
    }
  }

  /** @param {string} text @returns {Generator<SecretSpan>} */
  function* linkTokens(text) {
    for (const link of text.matchAll(shapes.linkCue)) {
      for (const token of (link[1] ?? "").matchAll(shapes.link_token)) {
        const start = link.index + link[0].length + token.index;
        if (token[1]) yield { start, end: start + token[1].length, kind: "key" };
      }
    }
  }

  /**
   * What a parameter of an address holds, and whether its name alone settles that.
   * @param {string} name @param {Scene} scene @returns {[SecretKind | null, boolean]}
   */
  function parameterKind(name, { tab }) {
    const words = wordsOf(name.replace(/%5[BD]/gi, " "));
    const kind = namedKind(words) ?? secretNames.get(`${tab} ${words}`);
    if (kind || says("parameter", words)) return [kind ?? "key", true];
    if (words === "pass" || words === "pin") return ["password", true];
    if (says("weak_parameter", words)) return [words.endsWith("code") ? "code" : "key", false];
    return [null, false];
  }

  /** @param {string} text @param {Scene} scene @returns {Generator<SecretSpan>} */
  function* parameters(text, scene) {
    let end = 0;
    for (const match of text.matchAll(shapes.parameter)) {
      if (match.index < end) continue;
      const [kind, certain] = parameterKind(match[1], scene);
      if (!kind) continue;
      const start = match.index + match[0].length;
      end = start + text.slice(start).search(shapes.parameter_end);
      if (certain || !has(shapes.harmless, text.slice(start, end))) yield { start, end, kind };
    }
  }

  /** A short secret counts only as a word of its own. @param {string} text @param {Scene} scene */
  function* echoes(text, { typed }) {
    for (const [secret, kind] of typed ?? []) {
      for (let start = text.indexOf(secret); start >= 0; start = text.indexOf(secret, start + 1)) {
        const end = start + secret.length;
        const apart = !/[a-z\d]/i.test(text.charAt(start - 1) + text.charAt(end));
        if (apart || secret.length >= 8) yield { start, end, kind };
      }
    }
  }

  /** @param {string} text @param {Scene} scene @returns {Generator<SecretSpan>} */
  function* inPlain(text, scene) {
    if (has(shapes.suspect, text)) {
      if (has(shapes.numeric, text))
        yield* [...ibans(text), ...cards(text), ...byRules(text, numbers)];
      yield* byRules(text, values);
      if (text.includes("=")) yield* parameters(text, scene);
    }
    yield* [...byTopics(text), ...phrases(text), ...linkTokens(text)];
    for (const { 0: piece, index } of patterns.flatMap((each) => [...text.matchAll(each)])) {
      if (piece.trim()) yield { start: index, end: index + piece.length, kind: "identifier" };
    }
    yield* echoes(text, scene);
  }

  /** Looks at the text as it stands, and with percent-encoding undone. @param {string} text @param {Scene} scene */
  function* inPart(text, scene) {
    yield* inPlain(text, scene);
    const places = [];
    let done = 0;
    for (const match of text.matchAll(shapes.disguised)) {
      while (done <= match.index) places.push(done++);
      done = match.index + match[0].length;
    }
    if (!done) return;
    while (done <= text.length) places.push(done++);
    for (const { start, end, kind } of inPlain(
      text.replace(shapes.disguised, undisguised),
      scene,
    )) {
      yield { start: places[start], end: places[end], kind };
    }
  }

  /** In order, with none overlapping another or a marker. @param {string} text @param {Scene} scene */
  function secretsIn(text, scene) {
    /** @type {SecretSpan[]} */
    const found = [];
    let offset = 0;
    for (const marker of [...text.matchAll(shapes.marker), null]) {
      const part = text.slice(offset, marker?.index);
      try {
        for (const { start, end, kind } of inPart(part, scene)) {
          found.push({ start: offset + start, end: offset + end, kind });
        }
      } catch {
        // A rule that fails must not let the value through.
        if (part) found.push({ start: offset, end: offset + part.length, kind: "key" });
      }
      if (marker) offset = marker.index + marker[0].length;
    }
    /** @type {SecretSpan[]} */
    const merged = [];
    for (const span of found.sort((one, other) => one.start - other.start || other.end - one.end)) {
      const last = merged.at(-1);
      if (last && span.start < last.end) last.end = Math.max(last.end, span.end);
      else merged.push(span);
    }
    return merged;
  }

  /** @param {string} piece @param {SecretKind} kind */
  function markerOf(piece, kind) {
    // A password or code names no record, and its hash would let a key holder test guesses.
    const plain =
      kind === "password" || kind === "code" ? "" : piece.replace(shapes.disguised, undisguised);
    const body = kind === "key" ? plain : compact(plain);
    return `⟦${kind}:${digests.hmac(key, `${kind}:${body}`).slice(0, 8)}⟧`;
  }

  /** Redacts pieces that stand side by side. @param {string[]} pieces @param {string} glue @param {Scene} scene */
  function cut(pieces, glue, scene) {
    const whole = pieces.join(glue);
    const spans = secretsIn(whole, scene);
    let offset = 0;
    return pieces.map((piece) => {
      const limit = offset + piece.length;
      let [done, kept] = [offset, ""];
      for (const { start, end, kind } of spans) {
        if (!piece || start >= limit || end <= offset) continue;
        kept += whole.slice(done, start) + markerOf(whole.slice(start, end), kind);
        done = end;
      }
      offset = limit + glue.length;
      return kept + whole.slice(done, limit);
    });
  }

  /** @param {string} given @param {Scene} scene @returns {string} */
  function text(given, scene = {}) {
    const [redacted] = cut([given], "", scene);
    return redacted === given ? given : text(redacted, scene);
  }

  /** @param {any} value @param {Scene} scene @param {boolean} isPages Its keys are the page's attributes. @returns {any} */
  function walk(value, scene, isPages = false) {
    if (typeof value === "string") return value && text(value, scene);
    if (Array.isArray(value)) return value.map((each) => walk(each, scene));
    if (!value || typeof value !== "object") return value;
    const fields = Object.entries(value).map(([name, each]) => {
      if (!isPages && STRUCTURE.test(name)) return [name, each];
      const asked = name === "answer" && each && namedKind(wordsOf(value.text ?? ""));
      if (asked) return [name, markerOf("", asked)];
      const joined = name === "parts" || name === "cells" ? cut(each, " ", scene) : each;
      return [name, walk(joined, MARKUP.test(name) ? {} : scene, name === "attributes")];
    });
    return Object.fromEntries(fields);
  }

  /**
   * A card's code of 123 is no reason to hide "123 Main Street".
   * @param {Scene} scene @param {number} shortest @param {SecretKind} [always] A kind kept at any length.
   */
  function narrowed({ tab, typed = new Map() }, shortest, always) {
    const kept = [...typed].filter(
      ([secret, kind]) => secret.length >= shortest || kind === always,
    );
    return { tab, typed: new Map(kept) };
  }

  /** @param {any} action @param {Scene} scene */
  function withhold(action, scene) {
    const { value, options, around, appended, ...rest } = action;
    const isEntry = action.kind === "enter" && value;
    const secret =
      action.secret ?? (isEntry ? secretsIn(value, narrowed(scene, 6))[0]?.kind : null);
    if (secret) return { ...rest, secret };
    if (action.kind !== "select" || !value || !around) return action;
    const [before, middle, after] = cut([around[0], value, around[1]], "", scene);
    return { ...action, value: middle, around: [before, after] };
  }

  /** @param {any} action */
  function noteSecretName({ secret, tab, target }) {
    const name = target?.attributes?.name;
    if (!name || (secret !== "password" && secret !== "code")) return;
    if (secretNames.size >= MAX_NAMES) secretNames.delete([...secretNames.keys()][0]);
    secretNames.set(`${tab} ${wordsOf(name)}`, secret);
  }

  return {
    configure(settings) {
      if (!settings) return;
      key = settings.key;
      patterns = (settings.patterns ?? []).map(
        (each) => new RegExp(each.replace(shapes.padding, ""), "g"),
      );
    },
    action(action, typed) {
      noteSecretName(action);
      const scene = { tab: /** @type {Scene} */ (action).tab, typed };
      const kept = withhold(action, scene);
      const isRead = kept.kind === "effect" || kept.kind === "select";
      const redacted = walk(kept, isRead ? scene : narrowed(scene, 4, "key"));
      return kept.kind === "enter" && kept.value ? { ...redacted, value: kept.value } : redacted;
    },
    text: (given) => text(given),
    secretsIn: (given) => secretsIn(given, {}),
  };
})();
