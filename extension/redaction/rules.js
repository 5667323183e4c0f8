// What counts as a secret, for the page, the worker and the daemon, which reads this same file.
// Each rule is a regular expression that means the same in JavaScript and Python. White space in
// a rule is layout: `\x20` is a space.

globalThis.alloyRules = (() => {
  const SOURCES = {
    // Values, named kind_what. Where a rule has a group, that group ends the match and is the secret.
    // A name that ends in "Cue" ignores letter case. Check digits are in hash.js and checks.py.
    values: {
      key_vendor: String.raw`(?<![A-Za-z0-9])(?:
        [sr]k_(?:live|test)_\w{10,} | sk-(?=[\w-]{0,60}[A-Z\d]{2})(?=[\w-]{0,60}[A-Za-z\d]{16})[\w-]{20,}
        | gh[pousr]_\w{20,} | github_pat_\w{20,} | glpat-[\w-]{16,} | x(?:ox[a-z]|app)-[\w-]{10,}
        | (?:AKIA|ASIA)[A-Z\d]{16} | AIza[\w-]{30,} | ya29\.[\w-]{20,} | GOCSPX-[\w-]{20,}
        | (?:npm|hf|whsec|shp[a-z]{2}|do[opr]_v1|lin_api|gsk|ntn|secret)_[A-Za-z\d]{24,}
        | pypi-[\w-]{50,} | SG\.[\w-]{16,}\.[\w-]{16,} | AGE-SECRET-KEY-\w{20,}
        | eyJ[\w-]{8,2000}\.[\w-]{8,}\.[\w-]*)`,
      key_block: String.raw`-----BEGIN[A-Z\x20]{0,30}PRIVATE\x20KEY[\s\S]*?
        (?:-----END[A-Z\x20]{0,40}-----|(?![\s\S]))`,
      key_random: String.raw`(?<![^\x20\t\n"'(])(?!/)(?=[\w+/-]{0,80}[A-Za-z\d]{12})
        (?=(?:[\w+/-]{0,24}?(?:[A-Za-z]\d{1,3}[A-Za-z])){2})(?=(?:[\w+/-]{0,24}?[a-z][A-Z]){3})
        (?=[\w+/-]{0,80}[A-Z]{2})[\w+/-]{32,200}={0,2}(?![^\x20\t\n"'),.;])`,
      key_linkCue: String.raw`(?:/(?:[\w-]{0,20}(?:reset|magic|token)[\w-]{0,20}|verify|activate)
        (?:/\w{1,8})?|hooks\.slack\.com/services/\w+/\w+|/api/webhooks/\d+)
        /((?=[\w.-]{0,60}\d)(?=[\w.-]{0,60}\w{12})[\w.-]{20,})`,
      key_namedCue: String.raw`(?:bearer\x20|authorization:\x20?basic\x20
        |(?:api[\x20_-]?key|access[\x20_-]?key|secret(?:[\x20_-]?key)?|token)
        (?:["']?\x20?:\x20?|\x20?=\x20?["']|\x20=\x20|\x20is\x20)["']?)((?=[\w+/.~-]{0,60}\d)[\w+/.~=-]{15,}[\w=])`,
      password_address: String.raw`://([^\x20\n/?#@:]{0,200}:[^\x20\n/?#]{1,200}|[\w-]{20,200})(?=@)`,
      password_namedCue: String.raw`(?:pass(?:word|wort|phrase|code|wd)|kennwort|mot\x20de\x20passe
        |contrase[ñn]a|senha|wachtwoord)(?:["']?\x20?:\x20?|\x20(?:is|ist|est|es|lautet):?\x20)["']?
        ((?=[!-~]{0,40}[\d@#$%^&_+])(?!\d+[-+])[!#-&(-~]{6,})`,
      code_namedCue: String.raw`(?:\b(?:otp|pin|passcode|tan)\b|(?:verification|security|login|sign-in
        |one-time|authentication|2fa|sms)\x20(?:code|password)|(?:bestätigungs|sicherheits|einmal)code
        |c(?:ode|[óo]digo)\x20de\x20(?:v[ée]rifica|s[ée][cg]uri)[a-zóçãé]{1,5}|验证码|認証コード)
        (?:\x20(?:is|ist|est|es|lautet))?[\x20:：是为は]{1,3}(\d{3}[\x20-]\d{3}|\d{4,8})(?![\w-])`,
      code_firstCue: String.raw`(?<![\w-])\d{4,8}(?=\x20is\x20your\x20[\w\x20-]{0,30}code)`,
      card_codeCue: String.raw`\b(?:cvv|cvc|csc)2?(?:\x20is)?[\x20:]{1,3}(\d{3,4})\b`,
      identifier_namedCue: String.raw`\b(?:ssn|social\x20(?:security|insurance)|national\x20id|passport
        |aadhaa?r|bsn|pesel|cpf|personnummer|steuer-?id|tax\x20id|nhs)(?:\x20(?:number|no\.?))?
        (?:\x20is)?[\x20:#]{1,3}([a-z]{0,2}\d(?:[\x20.-]?\d){6,14})(?![\w-])`,
    },
    // Values that hold several digits, so most text is never tried against them.
    numbers: {
      identifier_ssn: String.raw`(?<![\w+-])(?<!\d[\x20.])(?!000|666)\d{3}
        (?:-(?!00)\d\d-|\x20(?!00)\d\d\x20)(?!0000)\d{4}(?![\w]|-\d)`,
      identifier_shaped: String.raw`(?<![\w-])(?:
        [A-CEGHJ-PR-TW-Z][A-CEGHJ-NPR-TW-Z](?:\x20?\d\d){3}\x20?[A-D]
        | [A-Z]{6}\d\d[A-EHLMPRST]\d\d[A-Z]\d{3}[A-Z] | [A-Z]{4}\d{6}[HM][A-Z]{5}[A-Z\d]\d
        | [A-Z]{3}P[A-Z]\d{4}[A-Z] | \d{3}\.\d{3}\.\d{3}-\d\d | 756\.\d{4}\.\d{4}\.\d\d
        | \d\d\.\d\d\.\d\d-\d{3}\.\d\d | \d\d(?:0[1-9]|1[0-2])[0-3]\d-[1-4]\d{6})(?![\w-])`,
      identifier_spain: String.raw`(?<![\w-])[XYZ\d]\d{7}-?[A-Z](?![\w-])`,
      identifier_france: String.raw`(?<![\w+-])[12]\x20?\d\d\x20?[01]\d\x20?\d\d(?:\x20?\d{3}){2}\x20?\d\d\b`,
      identifier_china: String.raw`\b[1-8]\d{5}(?:19|20)\d\d[01]\d[0-3]\d{4}[\dXx]\b`,
      identifier_sweden: String.raw`(?<![\w+-])(?:19|20)?\d\d(?:0[1-9]|1[0-2])[0-3]\d-\d{4}(?![\w-])`,
      identifier_finland: String.raw`\b[0-3]\d[01]\d{3}[A-]\d{3}[\dA-Y]\b`,
    },
    shapes: {
      // No built-in rule can match a text without one of these.
      suspect: String.raw`[\d=@:%\uff10-\uff19]|[\w-]{20}|-----`,
      numeric: String.raw`\d(?:\D{0,2}\d){3}`,
      marker: String.raw`⟦[a-z]{3,10}:[\da-f]{8}⟧`,
      disguised: String.raw`%(?:25){0,2}[2-7][\dA-Fa-f]|%C2%A0|%0[9AD]|[\u00a0\u2009\u202f\u2010-\u2013\u3000\uff10-\uff19]`,
      // Only the name, since a value may be an address with parameters of its own.
      parameter: String.raw`(?<![^?&#;\x20\n])([\w.%\[\]$:-]{1,80})=(?=[^&#\x20\n])`,
      parameter_end: String.raw`[&#\x20\n]|$`,
      // A UUID comes first, so that its digits are passed over.
      digits: String.raw`[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12}
        | (?<![A-Za-z\d])(?<!\d\.)(?<!(?<!\w)\+)(\d{4,}(?:(?:[\x20\t\n+.-]|\x20[\x20-]\x20?)\d+)*)(?![A-Za-z\d])`,
      grouping: String.raw`^(?:\d+|\d{4}(?:\x20\d{4,6}){1,3}(?:\x20\d{1,7})?|\d{6,8}\x20\d{8,13})$`,
      issuer: String.raw`^(?:4\d{12}(?:\d{3}){0,2} | (?:5[1-5]|2[2-7]|8[12]|9[78])\d{14} | 3[47]\d{13}
        | 3[0689]\d{12}(?:\d\d)? | (?:35|6\d|5[06-8]|22)\d{14,17} | (?:2131|1800)\d{11}
        | (?:50|5[6-8]|63|67|06)\d{10,13})$`,
      iban: String.raw`(?<![A-Za-z\d])[A-Za-z]{2}\d\d(?=((?:[\x20+-]?[A-Za-z\d]){11,30}))`,
      // A bare `code` or `key` in an address is often a coupon, a country or a ticket.
      harmless: String.raw`^(?:[A-Za-z_-]{1,15}|\d{1,3}|[A-Z][A-Z\d_-]{1,14}|[A-Za-z]{3,12}\d{1,4})$`,
    },
    // Words about a field, matched in lower case, without accents, and with one space between words.
    words: {
      password: String.raw`pass\x20?(?:word|wort|phrase|wd)|\b(?:pwd?|pswd?|passw|psw)\d?\b|kennwort
        |mot\x20de\x20passe|\bmdp\b|contrasen[ay]|\bsenha|palavra\x20passe|wachtwoord|losenord|passord
        |adgangskode|salasana|has[lł]o\b|\bheslo|jelszo|\bparola\b(?!\x20chiave)|\b[sş]ifre|парол|κωδικος\x20προσβασης
        |密码|密碼|パスワード|暗証番号|비밀번호|kata\x20sandi|mat\x20khau|كلمة\x20(?:المرور|السر)|סיסמ|पासवर्ड
        |(?:security|secret)\x20(?:answer|word)|memorable\x20(?:word|information)|maiden\x20name|geheimzahl`,
      card: String.raw`(?<!gift\x20)(?<!loyalty\x20)(?<!library\x20)(?<!gift)(?:card\x20?(?:num|no\b|nr\b|nbr|code|pin\b)
        |\bcc\x20?(?:num|no\b|nr\b|code))|\b(?:cvv|cvc|csc|cvn|ccv|cv2|cvd|cav)\d?\b|cv[vc]\d?\b
        |number\x20on\x20(?:your|the)\x20card|\bcv\x20[vc]|card\x20?(?:security|verification|identification)|kartennummer|karten\x20?nr|prufn(?:ummer|r)|prufziffer
        |num(?:ero)?\x20(?:de\x20|da\x20|do\x20|della\x20|di\x20)?(?:la\x20)?(?:carte|tarjeta|carta|cartao)|cryptogramme
        |kaartnummer|kortnummer|kortin\x20numero|numer\x20karty|cislo\x20karty|kart\x20numaras|номер\x20карт
        |卡号|卡號|カード番号|セキュリティコード|安全码|카드\x20?번호|رقم\x20البطاقة`,
      code: String.raw`\b(?:[th]?otp|2\x20?fa|mfa|tfa|m?tan)\b|otp\b|\botp|one\x20?time\x20?(?:code|pass|pin)|pass\x20?code
        |(?:two|2|second|multi)\x20?(?:factor|step)|authenticator|digits?\x20(?:code|pin|token)
        |(?:verif[a-z]*|auth[a-z]*|security|confirm[a-z]*|login|sign\x20in|sms|access|backup|recovery|activation|approvals?)
        \x20?(?:code|pin\b|token)|(?:bestatigungs|sicherheits|verifizierungs|einmal|authentifizierungs)\x20?(?:code|passwort|kennwort)
        |(?:code|codigo|codice)\x20(?:de\x20|di\x20|d\x20)?(?:verifica|securite|seguridad|seguranca|sicurezza|confirma|authenti|autentica|acces)
        |usage\x20unique|(?:verificatie|beveiligings)code|engangsko|verifieringskod|kod\x20weryfik|dogrulama\x20kod
        |код\x20(?:подтвержд|из\x20смс|безопасн)|одноразов|验证码|驗證碼|(?:認証|確認)(?:コード|番号)|ワンタイム|인증\x20?(?:번호|코드)|رمز\x20التحقق`,
      identifier: String.raw`\b(?:ssn|itin|nino|iban|bsn|dni|nif|cpf|curp|pesel|nric|aadhaa?r)\b|social\x20(?:security|insurance)
        |national\x20(?:id|insurance)|passport\x20?(?:n[ou]|id\b|$)|tax\x20?(?:payer\x20)?(?:id|file\x20n)|drivers?\x20(?:s\x20)?licen[cs]e
        |(?:bank\x20account|routing)\x20?n[ou]|steuer\x20?(?:id|nummer)|ausweisnummer|sozialversicherungs|kontonummer
        |securite\x20sociale|seguridad\x20social|codice\x20fiscale|personnummer|henkilotunnus|снилс|номер\x20паспорта
        |身份证|身分證|マイナンバー|주민등록번호`,
      key: String.raw`(?:api|access|secret|private|licen[cs]e|recovery|signing|encryption)\x20?(?:key|schlussel)
        |(?:api|access|bearer|refresh|session|id|csrf|xsrf|auth|personal)\x20?token|(?:client|api|app|webhook|shared)\x20?secret
        |(?:seed|recovery)\x20phrase|mnemonic|cle\x20(?:d\x20)?api|clave\x20(?:de\x20)?api|密钥|api\x20?キー`,
      // These name a secret only where nothing says that the field is an ordinary one.
      weak_password: String.raw`\b(?:pass|pin|clave)\b`,
      weak_card: String.raw`\b(?:credit|debit)\x20?card|\b(?:card|cc|pan|cid|carte|tarjeta|cartao)\b|kreditkarte`,
      weak_code: String.raw`^(?:(?:enter|your|the|a|input|txt|field|form|user|ihr|votre)\x20)*(?:code|codigo|codice|kod|код|verification)
        (?:\x20(?:input|field|here|box|eingeben|\d+))*$|\bcode\x20(?:we|that|you|sent|from)\b|\bdigit\x20\d|\bdigits\b`,
      weak_key: String.raw`\b(?:token|secret)\b`,
      ordinary: String.raw`e\x20?mail|\bmail|courriel|correo|user\x20?(?:name|id)|login\x20?(?:name|id)|^login$|логин|benutzer|identifiant|usuario
        |name\b|\bnom\b|nombre|holder|owner|inhaber|titulaire|titular|phone|mobile|\btel\b|telefon|address|adresse|street|\bcity
        |zip|postal|post\x20?code|\bplz\b|country|\barea\b|promo|coupon|discount|voucher|gift|referral|gutschein|rabatt|search|\bsuche
        |recherche|\bquery|\bhint|\bexp(?:ir|\b)|\bmonth|\byear|\b(?:mm|yy|yyyy)\b|\bdate|birth|amount|\btitle|description|\blabel
        |comment|message|company|product|\bsku\b|tracking|booking|reservation|\border\b|loyalty|boarding|\bpin\x20?code\b
        |メール|邮箱|用户名|이메일|почт`,
      // Rows of small boxes that hold no code.
      counted: String.raw`\b(?:day|dd|month|mm|year|yy|hours?|min(?:utes?)?|qty|quantity|size|score|count|zip|postal|birth|dob)\b`,
      // Words near a field that says nothing of itself.
      asking: String.raw`(?:enter|sent|texted|type)\b.{0,60}\bcode\b|\bcode\b.{0,40}\b(?:sent|app)\b`,
      parameter: String.raw`(?<!page\x20)(?<!next\x20)(?<!continuation\x20)\b(?:token|secret|jwt|signature|sig|credential|sessionid|jsessionid
        |phpsessid|session\x20id|saml\x20response|authorization)$`,
      weak_parameter: String.raw`^(?:code|key|auth|ticket|sid|session|oob\x20code)$`,
    },
    // The length of an IBAN, and the countries whose IBANs have it.
    ibans: {
      // biome-ignore lint/complexity/noUselessStringRaw: the daemon finds each rule by this tag
      lengths: String.raw`15NO 16BE 18DKFIFOGLNLFKSD 19MKSI 20ATBAEEKZLTLUXKMN 21CHHRLILV
        22BGBHCRDEGBGEIEMERSVA 23AEGIILIQTLOMSO 24ADCZESMDPKROSASESKTNVG 25PTSTLY 26ISTR
        27FRGRITMCMRSMBIDJ 28ALAZBYCYDOGTHULBPLSVNI 29BREGPSQAUA 30JOKWMUYE 31MTSC 32LC 33RU`,
    },
  };
  /** @type {SecretKind[]} */
  const NAMED = ["card", "key", "code", "password", "identifier"];
  const LONGEST_PHRASE = 4;

  /** @param {Record<string, string>} section */
  function compiled(section) {
    const rules = Object.entries(section).map(([name, rule]) => [
      name,
      new RegExp(rule.replace(/\s/g, ""), name.endsWith("Cue") ? "gi" : "g"),
    ]);
    return Object.fromEntries(rules);
  }

  const words = compiled(SOURCES.words);
  /** @param {string} rule @param {string} text */
  const says = (rule, text) => text.search(words[rule]) >= 0;

  /** @param {string} text */
  function wordsOf(text) {
    return text
      .slice(0, 200)
      .replace(/(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/g, " ")
      .toLowerCase()
      .normalize("NFKD")
      .replace(/[\u0300-\u036f]/g, "")
      .replace(/[^\da-z\xc0-\u200f\u2028-\uffff]+/g, " ")
      .normalize("NFC")
      .trim();
  }

  /** A phrase is about its last noun ("password hint"), a sentence about its first. @param {string} text */
  function namedKind(text) {
    const isPhrase = text.split(" ").length <= LONGEST_PHRASE;
    const named = NAMED.find((kind) => {
      if (!says(kind, text)) return false;
      const around = text.split(words[kind]);
      const rest = isPhrase ? around.at(-1) : kind === "password" && around[0];
      return !says("ordinary", rest || "");
    });
    return named ?? null;
  }

  const ibanLengths = new Map();
  for (const [, length, countries] of SOURCES.ibans.lengths.matchAll(/(\d+)([A-Z]+)/g)) {
    for (const country of countries.match(/../g) ?? []) ibanLengths.set(country, Number(length));
  }
  const [values, numbers, shapes] = [SOURCES.values, SOURCES.numbers, SOURCES.shapes].map(compiled);
  return { values, numbers, shapes, words, ibanLengths, wordsOf, says, namedKind };
})();
