// The scripts in this folder run as classic scripts in a page and as modules in the worker, so
// they share things only through globalThis.

type SecretKind = "password" | "card" | "code" | "identifier" | "key";
type SecretSpan = { start: number; end: number; kind: SecretKind };

declare var alloyRules: {
  values: Record<string, RegExp>;
  numbers: Record<string, RegExp>;
  shapes: Record<string, RegExp>;
  words: Record<string, RegExp>;
  topics: Record<string, RegExp>;
  nearby: Record<string, RegExp>;
  phraseWords: Set<string>;
  ibanLengths: Map<string, number>;
  wordsOf(text: string): string;
  says(rule: string, words: string): boolean;
  namedKind(words: string): SecretKind | null;
  kindByTopic(name: string, label: string, heading: string, around: string[]): SecretKind | null;
};

declare var alloyDigests: {
  hmac(keyHex: string, text: string): string;
  luhn(digits: string): boolean;
  iban(code: string): boolean;
  byRule: Record<string, (code: string) => boolean>;
};

declare var alloyRedaction: {
  configure(settings?: { key: string; patterns?: string[] } | null): void;
  /** `typed` are the secrets that the page's fields have held, which must not come back. */
  action<T extends object>(action: T, typed?: Map<string, SecretKind>): T;
  text(text: string): string;
  secretsIn(text: string): SecretSpan[];
};
