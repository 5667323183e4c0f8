// Check digits, which tell a card or an id from an order number. The daemon's twin is checks.py.

/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);

/** @param {string} digits */
export function luhn(digits) {
  const doubled = [...digits].reverse().map((digit, place) => Number(digit) * (1 + (place % 2)));
  return sum(doubled.map((each) => Math.floor(each / 10) + (each % 10))) % 10 === 0;
}

/** @param {string} code */
export function isIban(code) {
  const digits = [...code.slice(4), ...code.slice(0, 4)].map((each) => Number.parseInt(each, 36));
  return BigInt(digits.join("")) % 97n === 1n;
}

/** @type {Record<string, (code: string) => boolean>} */
export const CHECK_BY_RULE = {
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
