// Digests: HMAC-SHA-256, written out because crypto.subtle is asynchronous and missing on http
// pages, and the check digits that tell a card or an id from an order number.

globalThis.alloyDigests = (() => {
  const BLOCK = 64;
  /** @type {number[]} */
  const primes = [];
  for (let n = 2; primes.length < 64; n++) if (primes.every((p) => n % p)) primes.push(n);
  /** @param {number} root */
  const fraction = (root) => ((root % 1) * 2 ** 32) | 0;
  const INITIAL = primes.slice(0, 8).map((p) => fraction(Math.sqrt(p)));
  const ROUNDS = primes.map((p) => fraction(Math.cbrt(p)));

  /** @param {number} word @param {number} by */
  const turn = (word, by) => (word >>> by) | (word << (32 - by));

  /** @param {number[]} bytes */
  function sha256(bytes) {
    const padded = new Uint8Array(Math.ceil((bytes.length + 9) / BLOCK) * BLOCK);
    padded.set([...bytes, 0x80]);
    const view = new DataView(padded.buffer);
    view.setUint32(padded.length - 4, bytes.length * 8);
    let state = INITIAL;
    for (let at = 0; at < padded.length; at += BLOCK) {
      const w = Array.from({ length: 16 }, (_, i) => view.getInt32(at + i * 4));
      for (let i = 16; i < 64; i++) {
        const [x, y] = [w[i - 15], w[i - 2]];
        const early = turn(x, 7) ^ turn(x, 18) ^ (x >>> 3);
        const late = turn(y, 17) ^ turn(y, 19) ^ (y >>> 10);
        w[i] = (w[i - 16] + early + w[i - 7] + late) | 0;
      }
      let [a, b, c, d, e, f, g, h] = state;
      for (let i = 0; i < 64; i++) {
        const choice = (e & f) ^ (~e & g);
        const one = h + (turn(e, 6) ^ turn(e, 11) ^ turn(e, 25)) + choice + ROUNDS[i] + w[i];
        const two = (turn(a, 2) ^ turn(a, 13) ^ turn(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
        [a, b, c, d, e, f, g, h] = [(one + two) | 0, a, b, c, (d + one) | 0, e, f, g];
      }
      const mixed = [a, b, c, d, e, f, g, h];
      state = state.map((word, i) => (word + mixed[i]) | 0);
    }
    return state.flatMap((word) => [24, 16, 8, 0].map((shift) => (word >>> shift) & 255));
  }

  /** @param {string} keyHex @param {string} text @returns {string} in hex */
  function hmac(keyHex, text) {
    const given = (keyHex.match(/../g) ?? []).map((pair) => Number.parseInt(pair, 16));
    const key = given.length > BLOCK ? sha256(given) : given;
    /** @param {number} pad */
    const padded = (pad) => Array.from({ length: BLOCK }, (_, i) => (key[i] ?? 0) ^ pad);
    const inner = sha256([...padded(0x36), ...new TextEncoder().encode(text)]);
    const digest = sha256([...padded(0x5c), ...inner]);
    return digest.map((byte) => byte.toString(16).padStart(2, "0")).join("");
  }

  /** @param {number[]} numbers */
  const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);

  /** @param {string} digits */
  function luhn(digits) {
    const doubled = [...digits].reverse().map((digit, place) => Number(digit) * (1 + (place % 2)));
    return sum(doubled.map((each) => Math.floor(each / 10) + (each % 10))) % 10 === 0;
  }

  /** @param {string} code */
  function iban(code) {
    const digits = [...code.slice(4), ...code.slice(0, 4)].map((each) => Number.parseInt(each, 36));
    return BigInt(digits.join("")) % 97n === 1n;
  }

  /** @type {Record<string, (code: string) => boolean>} */
  const byRule = {
    identifier_spain: (code) => {
      const number = Number(code.slice(0, 8).replace(/[XYZ]/, (each) => `${"XYZ".indexOf(each)}`));
      return "TRWAGMYFPDXBNJZSQVHLCKE"[number % 23] === code[8];
    },
    identifier_france: (code) => 97 - (Number(code.slice(0, 13)) % 97) === Number(code.slice(13)),
    identifier_china: (code) => {
      const weighed = [...code.slice(0, 17)].map((digit, at) => Number(digit) * 2 ** (17 - at));
      return "10X98765432"[sum(weighed) % 11] === code[17];
    },
    identifier_sweden: (code) => luhn(code.slice(-10)),
    identifier_finland: (code) => {
      const number = Number(code.slice(0, 6) + code.slice(-4, -1));
      return "0123456789ABCDEFHJKLMNPRSTUVWXY"[number % 31] === code.at(-1);
    },
  };

  return { hmac, luhn, iban, byRule };
})();
