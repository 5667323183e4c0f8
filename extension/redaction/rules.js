// biome-ignore-all lint/complexity/noUselessStringRaw: the daemon finds each rule by this tag
// What counts as a secret, for the page, the worker and the daemon, which reads this same file.
// Each rule is a regular expression that means the same in JavaScript and Python. White space in
// a rule is layout: `\x20` is a space. `«name»` stands for one of the `parts`.

/** @typedef {"password" | "card" | "code" | "identifier" | "key"} SecretKind */

const SOURCES = {
  parts: {
    // What a one-time code is called, where that can mean nothing else.
    oneTimeCode: String.raw`\b(?:otp|passcode)\b|(?:verif[a-z]{0,7}|security|log[\x20-]?[io]n|sign[\x20-]?(?:in|up|on)
      |one[\x20-]time|single-use|auth(?:entication)?|2fa|mfa|factor|step|sms|access|activation|reset|recovery
      |backup|temporary|magic|digit)\x20(?:code|pin)\b|one[\x20-]time\x20password
      |(?:bestätigungs|sicherheits|einmal|anmelde|verifizierungs|zugangs|aktivierungs|verificatie|beveiligings|inlog)code
      |c(?:ode|[óo]digo|odice)\x20d(?:[ei]\x20|['’])(?:v[ée]rifica|s[ée][cg]uri|sicurezza|conf[ie]rma|connexion|acc?[eè]s|authenti|inicio)[a-zóçãé]{0,8}
      |engångskod|verifieringskod|kod\x20weryfikacyjny|doğrulama\x20kodu(?:nuz)?|[Кк]од\x20(?:подтверждения|для\x20входа)
      |验证码|驗證碼|(?:認証|確認)(?:コード|番号)|인증\x20?(?:번호|코드)`,
    otherCode: String.raw`promo|discount|coupon|voucher|gift|referral|offer|zip|post|area|country|error|status|tracking
      |booking|reservation|order|flight|product|item|customer|client|account|cost|tax|sort|project|branch|course
      |review|source|réduction|reduction|descuento|desconto|sconto|seguimiento|suivi|réservation|pedido|commande`,
    // "Your Acme code" is a one-time code, and "your promo code" is not.
    yourCode: String.raw`(?:(?:\b(?:your|ihr|dein|votre|ton|tu|su|seu|tuo|je|uw|din|twój)|[Вв]аш)\x20
      (?:(?!«otherCode»)[\w'.&-]{1,20}\x20){0,3}?|(?<!booking\x20)(?<!order\x20)(?<!reservation\x20)(?<!flight\x20)confirmation\x20)
      (?:[\w]{1,20}-)?(?:code|c[óo]digo|codice|kod|код)(?!\w)(?!\x20(?:d[ei]\x20)?«otherCode»)`,
    copula: String.raw`\x20(?:is|ist|est|es|è|é|lautet|är|er|to|-|—)(?=[\x20:])|[:：是为は는]`,
    leadIn: String.raw`(?:[^\n.!?]{0,40}?«copula»)?[\x20:：(\[「"'*]{0,3}`,
    codeDigits: String.raw`(?:[A-Z]{1,2}-)?(?:\d{3}[\x20-]\d{3}|\d{4}[\x20-]\d{4}|(?!(?:19|20)\d\d\b)\d{4,8})(?![\w-]|[.,:/]\d)`,
    codeLetters: String.raw`(?=[A-Za-z-]{0,20}\d)(?=[\d-]{0,20}[A-Za-z])(?=[\w-]{5})[A-Za-z\d]{3,12}(?:-[A-Za-z\d]{3,12}){0,7}(?![\w-])`,
    password: String.raw`[Pp]ass(?:word|wort|phrase|code)|PASSWORD|[Kk]ennwort|[Mm]ot\x20de\x20passe|[Cc]ontraseña
      |[Ss]enha|[Ww]achtwoord|[Пп]ароль|密码|パスワード`,
    // No word of a sentence: it has a digit, a symbol, an inner capital or three parts.
    unwordy: String.raw`(?=[!-~]{0,40}?(?:[\d@#$%^&_+]|[a-z][-.!*]?[A-Z]|[a-z][-.][a-z]{3,12}[-.][a-z]{3}))
      (?!\d+[-+]|https?:)[!#-&(-~]{6,80}`,
    between: String.raw`[\x20\t\n,;]{1,4}(?:#?\d\d?(?:[.):][\x20\t\n]{0,3}|[\x20\t\n]{1,3}))?`,
    phraseWord: String.raw`(?!(?:the|and|your|with|for|are|not|from|these|them|words|recovery|und|der|die|les|des|que|los|una)\b)
      [a-zà-ÿа-я\u0300-\u036f\u3041-\u309f]{3,9}(?![A-Za-z])|[\u4e00-\u9fff]`,
    backupCode: String.raw`(?!\d{4}-\d\d-\d\d|[A-Z]{2,4}-?\d{5,12}\b)(?:\d{3,5}(?:\x20\d{3,5}){1,2}|\d{3,6}(?:-\d{3,6}){1,7}|\d{6,16}
      |«codeLetters»|[a-z]{5}-[a-z]{5}|[A-Z]{4,5}(?:-[A-Z]{4,5}){1,7})(?![\w-])`,
  },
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
    key_linkCue: String.raw`(?:/(?:[\w-]{0,20}(?:(?<!p)reset|magic|token)[\w-]{0,20}|verify|activate)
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
    code_sentenceCue: String.raw`«oneTimeCode»«leadIn»(«codeDigits»|«codeLetters»)`,
    code_yoursCue: String.raw`«yourCode»«leadIn»(«codeDigits»)`,
    code_grouped: String.raw`(?:[Cc]onfirmation|[Vv]erification)\x20code(?:\x20is|:)\x20([A-Z\d]{3}-[A-Z\d]{3})(?![\w-])`,
    code_leadingCue: String.raw`(?<![\w#-])(?:«codeDigits»|«codeLetters»)(?=(?:«copula»|\x20as)[^\n\d]{0,30}?(?:«oneTimeCode»|«yourCode»))`,
    code_purposeCue: String.raw`\b(?:use|enter|code|pin):?\x20(«codeDigits»)(?=\x20to\x20
      (?:verify|sign|log|confirm\x20your\x20(?:e-?mail|account|identity|phone)|reset|finish|access|activate|authenticate))`,
    code_signInCue: String.raw`\b(?:verify\x20your\x20(?:e-?mail|account|identity|phone|device)|(?:sign|log)[\x20-]?in)
      [^\n\d]{0,30}?(?::|\bwith|\busing|\bcode)\x20(?=\d{3}[\x20-]?\d{3})(«codeDigits»)`,
    password_sentence: String.raw`«password»(?:[^\n.!?:=]{0,40}?(?:\x20(?:is|ist|est|es|è|é|lautet|(?:reset|set|changed)\x20to):?\x20)
      |(?:\x20(?:for|für|pour|para|tempor[a-zá]{2,5}|provis[a-zó]{3,5})[^\n.!?:]{0,30}?)?(?:\x20?[:：]\x20?|[是为は]))["']?(«unwordy»)`,
    password_issuedCue: String.raw`\b(?:temporary|temp|initial|one-time)\x20password(?:\x20is:?|:)\x20
      (?![a-z]{0,20}(?:ed|ing)\b|ready|invalid|incorrect|below|inside|available)([a-z-]{6,40})(?=[.!]?(?:\n|$))`,
    password_answerCue: String.raw`\b(?:(?:security|secret)\x20answer|maiden\x20name|memorable\x20word)(?:\x20is|:)\x20
      (?!required|incorrect|wrong|invalid|not\b|too\b)(\w[^\n,.;⟦]{1,40})`,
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
  // Words which say that a secret stands nearby, in any letter case.
  topics: {
    key_phrase: String.raw`(?:recovery|seed|secret|backup|wallet|mnemonic)[\x20-](?:phrase|words|seed)|mnemonic|\b(?:12|24|twelve)[\x20-]words?\b
      |(?:import|restore|recover)[\w\x20]{0,20}wallet|(?:write\x20down|save)\x20(?:these|the\x20following)[\w\x20]{0,8}words
      |wiederherstellungs(?:phrase|wörter|satz)|geheimphrase|(?:ph|f)rase\x20(?:secr[eè]t[ae]|semilla|semente|d[ei]\x20(?:r[ée]cup|sauvegarde|respaldo))
      |herstelzin|[Сс]ид-фраз|[Фф]раз[аыу]\x20(?:для\x20)?восстановления|[Сс]екретн..\x20фраз|助记词|助記詞|(?:リカバリー?|シード)フレーズ|복구\x20?(?:구문|문구)`,
    key_backup: String.raw`(?:recovery|back-?up|scratch|emergency|rescue|one[\x20-]time|single-use|bypass|2fa|factor)[\x20-](?:codes|keys?\b)
      |(?:recovery|back-?up|emergency)\x20code|(?:save|keep|store|print)\x20these\x20codes|each\x20code\x20(?:can|may|works)|(?:wiederherstellungs|ersatz|notfall|sicherungs|herstel)-?(?:code|schlüssel)
      |c(?:odes?|[óo]digos?|odic[ei])\x20d[ei]\x20(?:r[ée]cup|secours|respaldo|reserva|backup|emergen)|kody\x20zapasowe
      |[Рр]езервны.\x20код|[Кк]оды\x20восстановления|恢复码|备用(?:验证)?码|(?:バックアップ|リカバリー?)\x20?コード|(?:백업|복구)\x20?코드`,
    key_authenticator: String.raw`authenti(?:cator|fi[ck]at|fizierung|cation\x20app)|autentica|\b(?:2fa|mfa|totp)\b|(?:two|2|multi)[\x20-](?:factor|step)|zwei-faktor
      |deux\x20(?:facteurs|étapes)|dos\x20(?:pasos|factores)|(?:setup|secret|manual)\x20key|qr[\x20-]?code|c(?:ode|ódigo)\x20qr|(?:key|code)\x20manually
      |аутентифика|身份验证器|两步验证|認証アプリ|段階認証`,
    key_token: String.raw`(?:api|secret|private|access)[\x20-](?:key|token)|(?:client|signing|webhook)\x20secret`,
    code_alone: String.raw`«oneTimeCode»|«yourCode»|(?:this|following)\x20code`,
    password_alone: String.raw`(?:temporary|initial|generated|app|your(?:\x20new)?)\x20password`,
  },
  // What a secret looks like near the topic of the same name.
  nearby: {
    key_phrase: String.raw`(?<![A-Za-zà-ÿ])(?:«phraseWord»(?:«between»«phraseWord»){11,32}
      |[A-Za-z]{3,9}(?:[\x20\t\n,]{1,4}\d\d?[.):]?[\x20\t\n]{0,3}[A-Za-z]{3,9}\b){5,32})`,
    key_backup: String.raw`(?<![\w-])(?:«backupCode»(?:«between»«backupCode»){1,30}
      |(?=[\w-]{0,30}\d[A-Za-z]{1,4}\d)«codeLetters»
      |(?=[A-Za-z\x20]{0,9}\d[A-Za-z])[A-Za-z\d]{4,5}(?:[\x20\n](?=[A-Za-z]{0,4}\d|[A-Z]{4})[A-Za-z\d]{4,5}\b){1,40}
      |(?<![^\n])(?=[^\n]{8})«backupCode»(?![^\n]))`,
    key_authenticator: String.raw`(?<![\w/-])(?:[A-Z2-7]{4}(?:[\x20\n-][A-Z2-7]{4}\b){3,15}(?:\x20[A-Z2-7]{2}\b)?|[A-Z2-7]{16,104}
      |(?=(?:[a-z]{4}[\x20\n-]){0,7}(?=[a-z2-7]{4}\b)[a-z]{0,3}[2-7])[a-z2-7]{4}(?:[\x20\n-][a-z2-7]{4}\b){3,15}
      |(?=[a-z]{0,31}[2-7])[a-z2-7]{16,104})(?![\w-])`,
    key_token: String.raw`(?<![^\n])(?![\da-f]{8}-)(?=[\w+/-]{0,40}\d[A-Za-z]{1,6}\d)[\w+/-]{24,200}={0,2}(?![^\n])`,
    code_alone: String.raw`(?<![^\n])(?:«codeDigits»|\d(?:[\x20\n]\d){5,7}|(?=[A-Z\d-]{6,9}(?![^\n]))«codeLetters»)(?![^\n])`,
    password_alone: String.raw`(?<![^\n])(?![^\n]{1,60}@[\w-]{1,40}\.)(?=[^\n]{0,9}[A-Za-z])(?:«unwordy»|[a-z]{4}(?:\x20[a-z]{4}){3})(?![^\n])`,
  },
  shapes: {
    // No rule of `values` or `numbers` can match a text without one of these.
    suspect: String.raw`[\d=@:%\uff10-\uff19]|[\w-]{20}|-----|«password»|\x20is\x20`,
    // The rest of an address that signs in, resets or invites. An order's confirmation is passed over.
    linkCue: String.raw`/(?:orders?|bookings?|checkout|payments?|reservations?|invoices?)[\w/-]{0,80}?confirm
      |(?<!/)[/=#?](?:[\w-]{0,30}[_-])?(?:reset|forgot|recover|magic|invit|verif|activat|unlock|claim\b|join\b|onboard|otp|sso\b
      |confirm(?!ation/|[a-z]{0,5}[_-]?(?:order|booking|payment))|(?:set|new|change|lost)?pass(?:word|wort|wd)|pwd?(?:reset)?\b|log[_-]?in|sign[_-]?(?:in|up)
      |auth(?=/?[?#]|/[\w-]{20}|/(?:link|email|callback))|one-?time|kennwort|zuruecksetzen|einladung|bestaetig|anmeld
      |mot-de-passe|reinitialis|connexion|contrasena|restablec|recuper|senha|redefinir|convite|wachtwoord|uitnodiging)
      (?=([^\x20\t\n"'<>]{6,2000}))`,
    // In such an address: a token, unless it is part of where to go next or of who is asking.
    link_token: String.raw`[?&](?:next|return\w{0,9}|redirect\w{0,9}|continue|client_id|scope|utm_\w{1,12})=[^&#]*
      |(?<=[/#=?])((?=[\w.~:+-]{0,80}?(?:\d[A-Za-z]{1,12}\d{1,12}[A-Za-z]|[A-Za-z]\d{1,12}[A-Za-z]{1,12}\d|[\da-f]{8}-[\da-f]{4}-
      |(?:[a-z][A-Z]{1,3}[a-z\d]?){3}|[A-Z]{2}[a-z]{1,3}[A-Z]|(?=[A-Za-z]{0,40}\d)[A-Za-z\d]{12}|[A-Za-z]{28}))
      (?:[\w.~:+-]|%2[BF]|%3[AD]){8,2000}={0,2}|(?<==)(?<![Ii][Dd]=)\d{6,8}(?![\w-]))`,
    // Twelve words in a row may be a recovery phrase, which `lists.phrase_words` settles.
    word_run: String.raw`(?<![A-Za-z])[A-Za-z]{3,8}(?:«between»[A-Za-z]{3,8}(?![A-Za-z])){11,}`,
    // The spaces around a user's pattern, which are a slip unless escaped or repeated.
    padding: String.raw`^[\x20\t\n]+(?![\x20\t\n*+?{])|(?<![\\\x20\t\n])[\x20\t\n]+$`,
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
      |(?:seed|recovery|secret|backup)\x20(?:phrase|words?\x20\d)|setup\x20key|mnemonic|cle\x20(?:d\x20)?api|clave\x20(?:de\x20)?api|密钥|api\x20?キー`,
    question: String.raw`\bfirst\x20(?:pet|car|school|teacher|job|employer|concert|kiss|boss)s?\b(?!\x20(?:date|start|year))|childhood\x20(?:nick|best|friend|hero|pet|home)
      |(?:city|town|where|hospital)\b.{0,30}\b(?:you\x20born|born$|parents\x20me)|\bgr[eo]w\x20up|(?:mother|father|sibling|cousin|child)\x20s\x20middle
      |favou?rite\x20teacher|school\x20mascot|(?:elementary|primary)\x20school\x20(?:did|you)|(?:security|secret|challenge)\x20(?:question\x20)?(?:\d\x20)?(?:answer|response)
      |answer\x20to\x20.{0,12}(?:security|secret)|erste[ns]\x20(?:haustier|auto)|(?:madchen|geburts)name\x20(?:ihrer|deiner|der)\x20mutter|sicherheitsantwort
      |premier\x20animal|nom\x20de\x20jeune\x20fille|reponse\x20secrete|prim(?:era|er|eiro|o)\x20(?:mascota|animal)|apellido\x20de\x20soltera
      |respu?[eo]sta\x20(?:secreta|de\x20segur)|eerste\x20huisdier|девичья\x20фамилия|密保答案|秘密の答え`,
    // Under a heading that says `questions`, a field that is called `answer` or `asks` holds a secret.
    questions: String.raw`(?:security|secret|challenge|recovery|verification)\x20questions?|sicherheitsfrage|geheimfrage|questions?\x20(?:secrete|de\x20securite)
      |p(?:regunta|ergunta)s?\x20(?:secreta|de\x20segur)|domand[ae]\x20(?:segret|di\x20sicurezza)|beveiligingsvra|(?:секретн|контрольн)..\x20вопрос|密保问题|安全问题|秘密の質問`,
    answer: String.raw`\b(?:answer|response|antwort|reponse|respuesta|resposta|risposta|antwoord)|ответ|答案|答え|回答`,
    asks: String.raw`^(?:what|which|who|where|when|in\x20wh|name\x20of|favou?rite|your\x20favou?rite|wie|was|welche|wo\b|in\x20welch|quel|dans\x20quel|cual|como|qual|en\x20que)`,
    // Under the topic of a recovery phrase, a field that is called this holds part of it.
    phrase_part: String.raw`^[\d\x20]*$|\b(?:words?|wort|mot|palabra|palavra|parola|woord)\d{0,2}\b|phrase|frase|seed|слово|фраз|词|単語|フレーズ|단어`,
    card_brand: String.raw`\b(?:visa|master\x20?card|amex|american\x20express|maestro|jcb|diners|karte|carta|kaart)\b|карт[аы]|カード|信用卡`,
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
    lengths: String.raw`15NO 16BE 18DKFIFOGLNLFKSD 19MKSI 20ATBAEEKZLTLUXKMN 21CHHRLILV
      22BGBHCRDEGBGEIEMERSVA 23AEGIILIQTLOMSO 24ADCZESMDPKROSASESKTNVG 25PTSTLY 26ISTR
      27FRGRITMCMRSMBIDJ 28ALAZBYCYDOGTHULBPLSVNI 29BREGPSQAUA 30JOKWMUYE 31MTSC 32LC 33RU`,
  },
  lists: {
    // The English words of recovery phrases, from the standard BIP 39.
    phrase_words: String.raw`
      abandon,ability,able,about,above,absent,absorb,abstract,absurd,abuse,access,accident,
      account,accuse,achieve,acid,acoustic,acquire,across,act,action,actor,actress,actual,
      adapt,add,addict,address,adjust,admit,adult,advance,advice,aerobic,affair,afford,afraid,
      again,age,agent,agree,ahead,aim,air,airport,aisle,alarm,album,alcohol,alert,alien,all,
      alley,allow,almost,alone,alpha,already,also,alter,always,amateur,amazing,among,amount,
      amused,analyst,anchor,ancient,anger,angle,angry,animal,ankle,announce,annual,another,
      answer,antenna,antique,anxiety,any,apart,apology,appear,apple,approve,april,arch,arctic,
      area,arena,argue,arm,armed,armor,army,around,arrange,arrest,arrive,arrow,art,artefact,
      artist,artwork,ask,aspect,assault,asset,assist,assume,asthma,athlete,atom,attack,attend,
      attitude,attract,auction,audit,august,aunt,author,auto,autumn,average,avocado,avoid,
      awake,aware,away,awesome,awful,awkward,axis,baby,bachelor,bacon,badge,bag,balance,
      balcony,ball,bamboo,banana,banner,bar,barely,bargain,barrel,base,basic,basket,battle,
      beach,bean,beauty,because,become,beef,before,begin,behave,behind,believe,below,belt,
      bench,benefit,best,betray,better,between,beyond,bicycle,bid,bike,bind,biology,bird,
      birth,bitter,black,blade,blame,blanket,blast,bleak,bless,blind,blood,blossom,blouse,
      blue,blur,blush,board,boat,body,boil,bomb,bone,bonus,book,boost,border,boring,borrow,
      boss,bottom,bounce,box,boy,bracket,brain,brand,brass,brave,bread,breeze,brick,bridge,
      brief,bright,bring,brisk,broccoli,broken,bronze,broom,brother,brown,brush,bubble,buddy,
      budget,buffalo,build,bulb,bulk,bullet,bundle,bunker,burden,burger,burst,bus,business,
      busy,butter,buyer,buzz,cabbage,cabin,cable,cactus,cage,cake,call,calm,camera,camp,can,
      canal,cancel,candy,cannon,canoe,canvas,canyon,capable,capital,captain,car,carbon,card,
      cargo,carpet,carry,cart,case,cash,casino,castle,casual,cat,catalog,catch,category,
      cattle,caught,cause,caution,cave,ceiling,celery,cement,census,century,cereal,certain,
      chair,chalk,champion,change,chaos,chapter,charge,chase,chat,cheap,check,cheese,chef,
      cherry,chest,chicken,chief,child,chimney,choice,choose,chronic,chuckle,chunk,churn,
      cigar,cinnamon,circle,citizen,city,civil,claim,clap,clarify,claw,clay,clean,clerk,
      clever,click,client,cliff,climb,clinic,clip,clock,clog,close,cloth,cloud,clown,club,
      clump,cluster,clutch,coach,coast,coconut,code,coffee,coil,coin,collect,color,column,
      combine,come,comfort,comic,common,company,concert,conduct,confirm,congress,connect,
      consider,control,convince,cook,cool,copper,copy,coral,core,corn,correct,cost,cotton,
      couch,country,couple,course,cousin,cover,coyote,crack,cradle,craft,cram,crane,crash,
      crater,crawl,crazy,cream,credit,creek,crew,cricket,crime,crisp,critic,crop,cross,
      crouch,crowd,crucial,cruel,cruise,crumble,crunch,crush,cry,crystal,cube,culture,cup,
      cupboard,curious,current,curtain,curve,cushion,custom,cute,cycle,dad,damage,damp,dance,
      danger,daring,dash,daughter,dawn,day,deal,debate,debris,decade,december,decide,decline,
      decorate,decrease,deer,defense,define,defy,degree,delay,deliver,demand,demise,denial,
      dentist,deny,depart,depend,deposit,depth,deputy,derive,describe,desert,design,desk,
      despair,destroy,detail,detect,develop,device,devote,diagram,dial,diamond,diary,dice,
      diesel,diet,differ,digital,dignity,dilemma,dinner,dinosaur,direct,dirt,disagree,discover,
      disease,dish,dismiss,disorder,display,distance,divert,divide,divorce,dizzy,doctor,
      document,dog,doll,dolphin,domain,donate,donkey,donor,door,dose,double,dove,draft,
      dragon,drama,drastic,draw,dream,dress,drift,drill,drink,drip,drive,drop,drum,dry,duck,
      dumb,dune,during,dust,dutch,duty,dwarf,dynamic,eager,eagle,early,earn,earth,easily,
      east,easy,echo,ecology,economy,edge,edit,educate,effort,egg,eight,either,elbow,elder,
      electric,elegant,element,elephant,elevator,elite,else,embark,embody,embrace,emerge,
      emotion,employ,empower,empty,enable,enact,end,endless,endorse,enemy,energy,enforce,
      engage,engine,enhance,enjoy,enlist,enough,enrich,enroll,ensure,enter,entire,entry,
      envelope,episode,equal,equip,era,erase,erode,erosion,error,erupt,escape,essay,essence,
      estate,eternal,ethics,evidence,evil,evoke,evolve,exact,example,excess,exchange,excite,
      exclude,excuse,execute,exercise,exhaust,exhibit,exile,exist,exit,exotic,expand,expect,
      expire,explain,expose,express,extend,extra,eye,eyebrow,fabric,face,faculty,fade,faint,
      faith,fall,false,fame,family,famous,fan,fancy,fantasy,farm,fashion,fat,fatal,father,
      fatigue,fault,favorite,feature,february,federal,fee,feed,feel,female,fence,festival,
      fetch,fever,few,fiber,fiction,field,figure,file,film,filter,final,find,fine,finger,
      finish,fire,firm,first,fiscal,fish,fit,fitness,fix,flag,flame,flash,flat,flavor,flee,
      flight,flip,float,flock,floor,flower,fluid,flush,fly,foam,focus,fog,foil,fold,follow,
      food,foot,force,forest,forget,fork,fortune,forum,forward,fossil,foster,found,fox,
      fragile,frame,frequent,fresh,friend,fringe,frog,front,frost,frown,frozen,fruit,fuel,
      fun,funny,furnace,fury,future,gadget,gain,galaxy,gallery,game,gap,garage,garbage,
      garden,garlic,garment,gas,gasp,gate,gather,gauge,gaze,general,genius,genre,gentle,
      genuine,gesture,ghost,giant,gift,giggle,ginger,giraffe,girl,give,glad,glance,glare,
      glass,glide,glimpse,globe,gloom,glory,glove,glow,glue,goat,goddess,gold,good,goose,
      gorilla,gospel,gossip,govern,gown,grab,grace,grain,grant,grape,grass,gravity,great,
      green,grid,grief,grit,grocery,group,grow,grunt,guard,guess,guide,guilt,guitar,gun,gym,
      habit,hair,half,hammer,hamster,hand,happy,harbor,hard,harsh,harvest,hat,have,hawk,
      hazard,head,health,heart,heavy,hedgehog,height,hello,helmet,help,hen,hero,hidden,high,
      hill,hint,hip,hire,history,hobby,hockey,hold,hole,holiday,hollow,home,honey,hood,hope,
      horn,horror,horse,hospital,host,hotel,hour,hover,hub,huge,human,humble,humor,hundred,
      hungry,hunt,hurdle,hurry,hurt,husband,hybrid,ice,icon,idea,identify,idle,ignore,ill,
      illegal,illness,image,imitate,immense,immune,impact,impose,improve,impulse,inch,include,
      income,increase,index,indicate,indoor,industry,infant,inflict,inform,inhale,inherit,
      initial,inject,injury,inmate,inner,innocent,input,inquiry,insane,insect,inside,inspire,
      install,intact,interest,into,invest,invite,involve,iron,island,isolate,issue,item,ivory,
      jacket,jaguar,jar,jazz,jealous,jeans,jelly,jewel,job,join,joke,journey,joy,judge,
      juice,jump,jungle,junior,junk,just,kangaroo,keen,keep,ketchup,key,kick,kid,kidney,
      kind,kingdom,kiss,kit,kitchen,kite,kitten,kiwi,knee,knife,knock,know,lab,label,labor,
      ladder,lady,lake,lamp,language,laptop,large,later,latin,laugh,laundry,lava,law,lawn,
      lawsuit,layer,lazy,leader,leaf,learn,leave,lecture,left,leg,legal,legend,leisure,lemon,
      lend,length,lens,leopard,lesson,letter,level,liar,liberty,library,license,life,lift,
      light,like,limb,limit,link,lion,liquid,list,little,live,lizard,load,loan,lobster,
      local,lock,logic,lonely,long,loop,lottery,loud,lounge,love,loyal,lucky,luggage,lumber,
      lunar,lunch,luxury,lyrics,machine,mad,magic,magnet,maid,mail,main,major,make,mammal,
      man,manage,mandate,mango,mansion,manual,maple,marble,march,margin,marine,market,
      marriage,mask,mass,master,match,material,math,matrix,matter,maximum,maze,meadow,mean,
      measure,meat,mechanic,medal,media,melody,melt,member,memory,mention,menu,mercy,merge,
      merit,merry,mesh,message,metal,method,middle,midnight,milk,million,mimic,mind,minimum,
      minor,minute,miracle,mirror,misery,miss,mistake,mix,mixed,mixture,mobile,model,modify,
      mom,moment,monitor,monkey,monster,month,moon,moral,more,morning,mosquito,mother,motion,
      motor,mountain,mouse,move,movie,much,muffin,mule,multiply,muscle,museum,mushroom,music,
      must,mutual,myself,mystery,myth,naive,name,napkin,narrow,nasty,nation,nature,near,neck,
      need,negative,neglect,neither,nephew,nerve,nest,net,network,neutral,never,news,next,
      nice,night,noble,noise,nominee,noodle,normal,north,nose,notable,note,nothing,notice,
      novel,now,nuclear,number,nurse,nut,oak,obey,object,oblige,obscure,observe,obtain,
      obvious,occur,ocean,october,odor,off,offer,office,often,oil,okay,old,olive,olympic,
      omit,once,one,onion,online,only,open,opera,opinion,oppose,option,orange,orbit,orchard,
      order,ordinary,organ,orient,original,orphan,ostrich,other,outdoor,outer,output,outside,
      oval,oven,over,own,owner,oxygen,oyster,ozone,pact,paddle,page,pair,palace,palm,panda,
      panel,panic,panther,paper,parade,parent,park,parrot,party,pass,patch,path,patient,
      patrol,pattern,pause,pave,payment,peace,peanut,pear,peasant,pelican,pen,penalty,pencil,
      people,pepper,perfect,permit,person,pet,phone,photo,phrase,physical,piano,picnic,
      picture,piece,pig,pigeon,pill,pilot,pink,pioneer,pipe,pistol,pitch,pizza,place,planet,
      plastic,plate,play,please,pledge,pluck,plug,plunge,poem,poet,point,polar,pole,police,
      pond,pony,pool,popular,portion,position,possible,post,potato,pottery,poverty,powder,
      power,practice,praise,predict,prefer,prepare,present,pretty,prevent,price,pride,primary,
      print,priority,prison,private,prize,problem,process,produce,profit,program,project,
      promote,proof,property,prosper,protect,proud,provide,public,pudding,pull,pulp,pulse,
      pumpkin,punch,pupil,puppy,purchase,purity,purpose,purse,push,put,puzzle,pyramid,quality,
      quantum,quarter,question,quick,quit,quiz,quote,rabbit,raccoon,race,rack,radar,radio,
      rail,rain,raise,rally,ramp,ranch,random,range,rapid,rare,rate,rather,raven,raw,razor,
      ready,real,reason,rebel,rebuild,recall,receive,recipe,record,recycle,reduce,reflect,
      reform,refuse,region,regret,regular,reject,relax,release,relief,rely,remain,remember,
      remind,remove,render,renew,rent,reopen,repair,repeat,replace,report,require,rescue,
      resemble,resist,resource,response,result,retire,retreat,return,reunion,reveal,review,
      reward,rhythm,rib,ribbon,rice,rich,ride,ridge,rifle,right,rigid,ring,riot,ripple,risk,
      ritual,rival,river,road,roast,robot,robust,rocket,romance,roof,rookie,room,rose,rotate,
      rough,round,route,royal,rubber,rude,rug,rule,run,runway,rural,sad,saddle,sadness,safe,
      sail,salad,salmon,salon,salt,salute,same,sample,sand,satisfy,satoshi,sauce,sausage,
      save,say,scale,scan,scare,scatter,scene,scheme,school,science,scissors,scorpion,scout,
      scrap,screen,script,scrub,sea,search,season,seat,second,secret,section,security,seed,
      seek,segment,select,sell,seminar,senior,sense,sentence,series,service,session,settle,
      setup,seven,shadow,shaft,shallow,share,shed,shell,sheriff,shield,shift,shine,ship,
      shiver,shock,shoe,shoot,shop,short,shoulder,shove,shrimp,shrug,shuffle,shy,sibling,
      sick,side,siege,sight,sign,silent,silk,silly,silver,similar,simple,since,sing,siren,
      sister,situate,six,size,skate,sketch,ski,skill,skin,skirt,skull,slab,slam,sleep,
      slender,slice,slide,slight,slim,slogan,slot,slow,slush,small,smart,smile,smoke,smooth,
      snack,snake,snap,sniff,snow,soap,soccer,social,sock,soda,soft,solar,soldier,solid,
      solution,solve,someone,song,soon,sorry,sort,soul,sound,soup,source,south,space,spare,
      spatial,spawn,speak,special,speed,spell,spend,sphere,spice,spider,spike,spin,spirit,
      split,spoil,sponsor,spoon,sport,spot,spray,spread,spring,spy,square,squeeze,squirrel,
      stable,stadium,staff,stage,stairs,stamp,stand,start,state,stay,steak,steel,stem,step,
      stereo,stick,still,sting,stock,stomach,stone,stool,story,stove,strategy,street,strike,
      strong,struggle,student,stuff,stumble,style,subject,submit,subway,success,such,sudden,
      suffer,sugar,suggest,suit,summer,sun,sunny,sunset,super,supply,supreme,sure,surface,
      surge,surprise,surround,survey,suspect,sustain,swallow,swamp,swap,swarm,swear,sweet,
      swift,swim,swing,switch,sword,symbol,symptom,syrup,system,table,tackle,tag,tail,talent,
      talk,tank,tape,target,task,taste,tattoo,taxi,teach,team,tell,ten,tenant,tennis,tent,
      term,test,text,thank,that,theme,then,theory,there,they,thing,this,thought,three,
      thrive,throw,thumb,thunder,ticket,tide,tiger,tilt,timber,time,tiny,tip,tired,tissue,
      title,toast,tobacco,today,toddler,toe,together,toilet,token,tomato,tomorrow,tone,tongue,
      tonight,tool,tooth,top,topic,topple,torch,tornado,tortoise,toss,total,tourist,toward,
      tower,town,toy,track,trade,traffic,tragic,train,transfer,trap,trash,travel,tray,treat,
      tree,trend,trial,tribe,trick,trigger,trim,trip,trophy,trouble,truck,true,truly,trumpet,
      trust,truth,try,tube,tuition,tumble,tuna,tunnel,turkey,turn,turtle,twelve,twenty,twice,
      twin,twist,two,type,typical,ugly,umbrella,unable,unaware,uncle,uncover,under,undo,
      unfair,unfold,unhappy,uniform,unique,unit,universe,unknown,unlock,until,unusual,unveil,
      update,upgrade,uphold,upon,upper,upset,urban,urge,usage,use,used,useful,useless,usual,
      utility,vacant,vacuum,vague,valid,valley,valve,van,vanish,vapor,various,vast,vault,
      vehicle,velvet,vendor,venture,venue,verb,verify,version,very,vessel,veteran,viable,
      vibrant,vicious,victory,video,view,village,vintage,violin,virtual,virus,visa,visit,
      visual,vital,vivid,vocal,voice,void,volcano,volume,vote,voyage,wage,wagon,wait,walk,
      wall,walnut,want,warfare,warm,warrior,wash,wasp,waste,water,wave,way,wealth,weapon,
      wear,weasel,weather,web,wedding,weekend,weird,welcome,west,wet,whale,what,wheat,wheel,
      when,where,whip,whisper,wide,width,wife,wild,will,win,window,wine,wing,wink,winner,
      winter,wire,wisdom,wise,wish,witness,wolf,woman,wonder,wood,wool,word,work,world,
      worry,worth,wrap,wreck,wrestle,wrist,write,wrong,yard,year,yellow,you,young,youth,
      zebra,zero,zone,zoo`,
  },
};
/** @type {SecretKind[]} */
const NAMED = ["card", "key", "code", "password", "identifier"];
const MAX_PHRASE_LENGTH = 4;

/** @param {string} rule @returns {string} */
function expanded(rule) {
  const parts = /** @type {Record<string, string>} */ (SOURCES.parts);
  return rule.replace(/\s/g, "").replace(/«(\w+)»/g, (_, name) => `(?:${expanded(parts[name])})`);
}

/** @param {Record<string, string>} section */
function compiled(section, ignoresCase = false) {
  const rules = Object.entries(section).map(([name, rule]) => [
    name,
    new RegExp(expanded(rule), ignoresCase || name.endsWith("Cue") ? "gi" : "g"),
  ]);
  return Object.fromEntries(rules);
}

const words = compiled(SOURCES.words);
/** @param {string} rule @param {string} text */
export const says = (rule, text) => text.search(words[rule]) >= 0;

/** @param {string} text */
export function wordsOf(text) {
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
export function namedKind(text) {
  if (says("question", text)) return "password";
  const isPhrase = text.split(" ").length <= MAX_PHRASE_LENGTH;
  const named = NAMED.find((kind) => {
    if (!says(kind, text)) return false;
    const around = text.split(words[kind]);
    const rest = isPhrase ? around.at(-1) : kind === "password" && around[0];
    return !says("ordinary", rest || "");
  });
  return named ?? null;
}

/**
 * What a field holds, when only the text around it tells.
 * @param {string} name Its own. @param {string} label @param {string} heading @param {string[]} around
 * @returns {SecretKind | null}
 */
export function kindByTopic(name, label, heading, around) {
  const texts = [label, heading, ...around];
  const called = wordsOf(name || label);
  const isPhrase = (/** @type {string} */ text) => text.search(topics.key_phrase) >= 0;
  const isPart = says("phrase_part", called) || isPhrase(name || label);
  if (isPart && !says("ordinary", called) && [name, ...texts].some(isPhrase)) return "key";
  const isQuestion = (/** @type {string} */ text) =>
    says("questions", wordsOf(text)) || says("question", wordsOf(text));
  if (says("answer", called) && texts.some(isQuestion)) return "password";
  const asks = says("asks", called) || /[?？]/.test(name || label);
  return asks && isQuestion(heading) ? "password" : null;
}

export const topics = compiled(SOURCES.topics, true);
export const nearby = compiled(SOURCES.nearby);
export const phraseWords = new Set(expanded(SOURCES.lists.phrase_words).split(","));
export const ibanLengths = new Map();
for (const [, length, countries] of SOURCES.ibans.lengths.matchAll(/(\d+)([A-Z]+)/g)) {
  for (const country of countries.match(/../g) ?? []) ibanLengths.set(country, Number(length));
}
export const values = compiled(SOURCES.values);
export const numbers = compiled(SOURCES.numbers);
export const shapes = compiled(SOURCES.shapes);
