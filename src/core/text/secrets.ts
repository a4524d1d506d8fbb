// The rules are our own because most secrets in a session are passwords known only by their label, for which secretlint
// has no rule, and because it is asynchronous while hooks mask as they store. Its key formats are all covered here.
// Every repetition here is bounded or starts at a fixed prefix, so the time taken stays linear in the text.

// "The password is sunshine" reveals a password, and "the password is wrong" does not.

/** What is said about a password, and what code puts in its place. */
const DESCRIBES = new RegExp(
  `(?:ed|ing|[ai]ble|less|ly|ive|ous|ful|ic|ary|ory)$|pass|pwd|hash|crypt|^(?:in|un|non)?(?:${[
    "wrong|right|correct|valid|fine|good|okay|safe|secure|weak|strong|short|long|simple|complex|easy|hard|random",
    "empty|blank|known|set|sent|shown|hidden|given|kept|lost|gone|taken|stolen|broken|written|forgotten|reset|read",
    "same|different|equal|identical|similar|unique|common|stale|current|default|optional|present|absent|important",
    "public|private|confidential|plain|plaintext|clear|cleartext|ascii|unicode|lowercase|uppercase|binary|null|true|false",
    "here|there|above|below|elsewhere|somewhere|inside|this|that|what|which|mine|yours|ours|next|enough|relevant",
    "input|value|data|field|bytes|boolean|number|varchar|char|object|error|todo|argon\\w*|sha\\d*|md5|base64|pbkdf2|utf8",
  ].join("|")})$`,
  "i",
);
const STATES = /(?: is:?|[是为成：]:?|[码令]:?) *$/;
/** Matches where the statement ends after the value. In "the password is stored in…", more follows. */
const CLAUSE_ENDS = /^(?:[.!)]?(?:\s*$|[ \t]*[\n，。；！、）])|[.!,;] | (?:and|but|btw) | [-–—] )/;
const LINE_ENDS = /^[ \t]*(?:\r?\n|$)|^[ \t]+#/;
const SUPPOSES = /\b(?:if|when|whether|unless|until|why|ensure|check|assert)\b[^.,;:\n]*$/i;

/** `before` and `after` are the text around the label and its value. */
function isPlainPassword(value: string, label: string, before: string, after: string): boolean {
  const word = value.replace(/!$/, "");
  if (!/^[A-Za-z\d][\w-]{3,39}$/.test(word) || DESCRIBES.test(word)) return false;
  const isCompound = /[_-]/.test(word);
  if (STATES.test(label)) return !isCompound && CLAUSE_ENDS.test(after) && !SUPPOSES.test(before);
  const namesCode = /[A-Z_-]/.test(word) && (hasCodeWord(word) || HOLDS_A_PASSWORD.test(word));
  // An inner capital or a comma means a type or a variable. A bare word ends its line in YAML, in INI and in notes.
  const isSetting = /: *$/.test(label) || (/= *$/.test(label) && /(?:^|\n)\w*$/.test(before));
  return isSetting && !namesCode && !/.[A-Z]/.test(word) && LINE_ENDS.test(after);
}

const MASK = "[secret]";
const CONTEXT_CHARACTERS = 60;

/** In escaped or coloured text, what ends a line or a colour code is a letter, and a word still starts after it. */
const AFTER_ESCAPE = String.raw`(?<=\\[nrt]|\[[\d;]{0,12}m)`;

function anyOf(patterns: readonly RegExp[], flags: string): RegExp {
  const source = patterns.map((pattern) => pattern.source).join("|");
  return new RegExp(source.replace(/\\b|\(\?<!\[\\w-\]\)/g, `(?:$&|${AFTER_ESCAPE})`), flags);
}

/** A private key up to its last line or, if that is missing, for as long as lines of Base64 follow. */
const PRIVATE_KEY =
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----(?:(?:(?!-----BEGIN )[\s\S]){0,20000}?-----END [A-Z ]{0,50}-----|(?:[\s\S]{0,160}?[A-Za-z\d+/=]{40,}){1,400}(?:\s{1,20}[A-Za-z\d+/=]+$)?)/g;

/** Keys with a recognisable prefix or shape. */
const KNOWN_KEY = anyOf(
  [
    /\b(?:sk|rk)[-_](?=[\w-]{0,200}[0-9A-Z])[\w-]{16,}/,
    /\b(?:gh[pousr]_|github_pat_|glpat-|npm_|pypi-|gsk_|xai-|whsec_|dop_v1_|shp(?:at|ca|pa|ss)_|vc[aikpr]_)(?=[\w-]{0,200}(?:\d|[a-z][A-Z]{2}))[\w-]{20,}/,
    /\b(?:GOCSPX-|glsa_|hv[bsr]\.|lin_api_|ntn_|sbp_|figd_|dckr_pat_|tskey-|AGE-SECRET-KEY-)(?=[\w-]{0,200}(?:\d|[a-z][A-Z]{2}))[\w-]{20,}/,
    /\b(?:hf_[A-Za-z\d]{30,}|dapi[\da-f]{32}(?:-\d)?|(?:glc_|ops_ey)[A-Za-z\d+/]{32,}={0,2})/,
    /\b(?:xox[abeoprs]|xapp)-[\w-]{10,}/,
    /\b(?:AKIA|ASIA|AKID|LTAI)[0-9A-Za-z]{12,}/,
    /\b(?:AIza|ya29\.|SG\.)[\w.-]{30,}/,
    /(?<![\w-])eyJ[\w-]{8,4000}\.[\w-]{8,}\.[\w-]*/,
    /\b[0-9a-f]{32}\.[0-9A-Za-z]{16}\b/,
  ],
  "g",
);

/** Secrets that are recognised by position: in a URL, a header or a command. The first group of each is kept. */
const POSITIONAL_SECRETS = [
  /(:\/\/)\w{20,100}(?=:x-oauth-basic@)/,
  /(:\/\/[^\s:@/[]{0,100}:)(?:[^\s/]{1,200}|(?!\d{1,5}\/|[$<{])[^\s@"']{1,200})(?=@)/,
  /(\bBearer +|\bAuthorization["']?: *["']?(?:Basic|Token) +)(?=[\w.~+/-]{0,200}[0-9=])[\w.~+/=-]{12,}/,
  /(hooks\.slack\.com\/services\/|\/bot\/v2\/hook\/|webhook\/send\?key=|\/api\/webhooks\/)[\w/-]{16,}/,
  /(\bmysql\w{0,8} [^\n]{0,200}? -p|\bcurl [^\n]{0,200}?(?:-u|--user) ["']?[^\s:]{1,100}:)[^\s"']+/,
  /(\bsshpass -p ?["']?|\bredis-cli [^\n]{0,200}?(?<= )-a ["']?|\bIDENTIFIED BY ')(?!\$)[^\s"']+/,
  /(\bCookie: *(?=[\w.-]{1,100}=)|[?&](?:sig|signature|x-amz-signature|key)=(?=[\w%+/=-]{20}))[^\s"'&;]+(?:; ?[^\s"';]+){0,100}/,
];
const PLACED_SECRET = anyOf(POSITIONAL_SECRETS, "gi");

const PASSWORD_NAME = /pass(?:word|wd|phrase)|(?<![a-z])pwd|_pass|密码|口令/.source;
const KEY_NAME =
  /secret|token|credentials?|(?:api|access|secret|private|account|app)[ _-]?key|_key(?:_base)?|\bkey(?= ?是)|密钥|秘钥|令牌/
    .source;
const ASSIGNS = /[ \t]{0,20}(?:=>|:=|={1,3}|[:：]|(?:就?是|[改设]?为|[改设]成)[:：]?)(?:\*\*)?[ \t]{0,3}/.source;
const INTRODUCES = /(?: (?:for|of) [\w -]{1,40}?)? is:? |[ >]/.source;
const QUOTED = /\\?"([^"\n]{1,200}?)\\?"|'([^'\n]{1,200})'|[“「]([^”」\n]{1,200})[”」]/.source;
/** A comma, semicolon or quote is part of a bare value, unless a space or the next `name=` follows it. */
const BARE =
  /((?:[!#-&(-+\--:<-~]|[,;](?=[!#-&(-~])(?!(?:(?:user|data|initial) )?\w{1,30}[=:]|\\[nr])|(?<=\w)["'](?=\w)){1,500})/
    .source;
/** The groups are the whole label, its word for a password if it has one, and the four forms of a value. */
const NAMED_VALUE = new RegExp(
  String.raw`((?:(${PASSWORD_NAME})|${KEY_NAME})[\\"'*]{0,2}(?:${ASSIGNS}|${INTRODUCES}))(?:${QUOTED}|${BARE})`,
  "gi",
);
/** Most prompts fail these two tests, and so a hook need not compile the patterns above. */
const MAY_HOLD_A_KEY = /[\w.~+/=-]{12}|:\/\/|-----|mysql|curl|sshpass|redis-cli|identified/i;
const NAMES_A_SECRET = /pass|pwd|secret|token|credential|key|密码|口令|密钥|秘钥|令牌/i;
/** Code about a secret, and not one. A password may start with any of these signs, so the whole shape must fit. */
const REFERENCE = new RegExp(
  [
    /^\$(?:[{(]|\d$|(?:[A-Z_][A-Z\d_]*|[a-z_][A-Za-z_]*)(?!\w))|^%(?:\w+%|[sdv]$|[({])/, // A variable.
    /^(?:<.*>|\{.*\}|\[.*\]|\(.*\))[^A-Za-z\d]*$|^[<{[(*&]+[A-Za-z_.]*$|^[=>]+$/, // A placeholder, or an expression's start.
    /^[.~]{1,2}\/|^\/[A-Z]?[a-z._-]*(?:\/|$)|^[a-z+]+:\/\//, // A path or an address.
  ]
    .map(({ source }) => source)
    .join("|"),
);
const PROPERTY = /^[A-Za-z_]+(?:\??\.[A-Za-z_]\w*)+[.!]?$/;
const CALLEE = /^[A-Za-z_][\w.:<>?!-]*(?=[([])/;
const TYPE_OR_LITERAL = /^(?:string|str|text|null|none|nil|undefined|true|false|required|password)[):;\]]*$/i;

/** What code that fetches, makes or declares a password is called. Only whole words count: "Bread" does not read. */
const CODE_WORD = new RegExp(
  `^(?:${[
    "(?:get|read|load)(?:s|pass|env|line)?|(?:dot)?env|environ|config|settings|input|arg[sv]|values?|var",
    String.raw`hash\w*|\w*crypt|sha\d+|md5|pbkdf2|(?:base|b)64|\w*(?:en|de)code|gen|generate|rand|random|urandom`,
    "n?(?:var)?char2?|(?:var)?binary|string|text",
  ].join("|")})$`,
  "i",
);
/** `NAME=`, as in a shell or an .env file, where a bare value is text. */
const SETS_VARIABLE = /[A-Z]=$/;
const GIVES_VALUE = /[:：=是为成]| is /;

const hasCodeWord = (name: string): boolean =>
  name.split(/[^A-Za-z\d]+|(?<=[a-z\d])(?=[A-Z])/).some((word) => CODE_WORD.test(word));

/** What code calls a password, or the object that has it. */
const HOLDS_A_PASSWORD = /pass|pw|secret|token|cred|key|auth|^(?:this|self|cls)\b/i;
/** What follows the last value in a call, an object or a statement. */
const EXPRESSION_ENDS = /^(?:[,;][ \t]*(?:\r?\n|$)| ?[)}]| (?:\|\||\?\??|&&|=|as|or|if) )/;

/** Tells `config.db.password` from `john.doe`. Code that passes a password on nearly always calls it one. */
function isProperty(value: string, isPassword: boolean, isText: boolean, after: string): boolean {
  if (!isPassword || hasCodeWord(value)) return true;
  // Code numbers its names with one digit, as in `form.password2`.
  if (/\d\d[.!]?$|\d{4}/.test(value)) return false;
  return HOLDS_A_PASSWORD.test(value) || (!isText && EXPRESSION_ENDS.test(after));
}

/** Tells `getpass()` and `os.environ[` from a password with a bracket in it. */
function isCall(value: string, label: string, isPassword: boolean): boolean {
  const callee = CALLEE.exec(value)?.[0];
  if (!callee || /[)\]]\w/.test(value)) return false;
  if (!isPassword || hasCodeWord(callee)) return true;
  // A year, digits that run into letters, or a number after a capitalised word is no argument that code would pass.
  if (/^[^([]+[([](?:\d{4}|\d+[A-Za-z])|^[A-Z][a-z]+[([]\d/.test(value)) return false;
  if (callee.includes(".")) return !/\d{4}/.test(callee);
  if (/^(?:get|read|load)[a-z_]*$/.test(callee)) return true;
  return !/\d/.test(callee) && !SETS_VARIABLE.test(label);
}

/** A generated password can take the shape of a call or a variable, but those are made of words, and it has none. */
function isGenerated(value: string): boolean {
  const runs = value.match(/[A-Z]?[a-z]+|[A-Z]+|\d+|./g)?.length ?? 0;
  return /^(?=.*[a-z])(?=.*[A-Z])[!-~]{8,}$/.test(value) && runs >= value.length * 0.6;
}

function isSecretValue(value: string, label: string, isPassword: boolean, isQuoted: boolean): boolean {
  const isMixed = /\d/.test(value) && /[a-z]/i.test(value);
  if (!isPassword) return (isMixed && value.length >= 12) || /^[A-Za-z+/=]{32,}$/.test(value);
  // Any word can be a password, but only where it is plainly assigned: "the password is hashed" is prose.
  const isAssigned = label.endsWith("=") || (isQuoted && GIVES_VALUE.test(label));
  return (
    isAssigned || (value.length >= 6 && /[\d@#$%^&*]/.test(value) && !/^(?:bcrypt|argon|sha|pbkdf|base64)/i.test(value))
  );
}

function maskPlacedSecret(_whole: string, ...kept: (string | undefined)[]): string {
  return kept.slice(0, POSITIONAL_SECRETS.length).join("") + MASK;
}

/** A final bracket closes the sentence's own, unless the value has opened one. */
function withoutPunctuation(bare: string): string {
  return bare.replace(/\w\([^)]*\)\.?$/.test(bare) ? /\.$|<\/.*/ : /[.)]$|<\/.*/, "");
}

/** After the groups come the match's offset and the whole text. */
function maskNamedValue(whole: string, label: string, password: string | undefined, ...rest: unknown[]): string {
  const [doubleQuoted, singleQuoted, chineseQuoted, bare] = rest as (string | undefined)[];
  const [at, text] = rest.slice(-2) as [number, string];
  const value = doubleQuoted ?? singleQuoted ?? chineseQuoted ?? withoutPunctuation(bare ?? "");
  const masked = label + whole.slice(label.length).replace(value, MASK);
  if (password !== undefined && isGenerated(value)) return masked;
  if (!value || REFERENCE.test(value) || TYPE_OR_LITERAL.test(value)) return whole;
  const [isPassword, isQuoted] = [password !== undefined, bare === undefined];
  if (!isQuoted && isCall(value, label, isPassword)) return whole;
  const end = at + label.length + value.length;
  const [before, after] = [
    text.slice(Math.max(0, at - CONTEXT_CHARACTERS), at),
    text.slice(end, end + CONTEXT_CHARACTERS),
  ];
  const isDotted = PROPERTY.test(value);
  if (isDotted && isProperty(value, isPassword, isQuoted || SETS_VARIABLE.test(label), after)) return whole;
  const isSecret =
    (isDotted && GIVES_VALUE.test(label)) ||
    isSecretValue(value, label, isPassword, isQuoted) ||
    (isPassword && isPlainPassword(value, label, before, after));
  return isSecret ? masked : whole;
}

/** Replaces keys, tokens and passwords with a placeholder. One with no known shape and no label is not recognised. */
export function maskSecrets(text: string): string {
  const masked = MAY_HOLD_A_KEY.test(text)
    ? text.replace(PRIVATE_KEY, MASK).replace(KNOWN_KEY, MASK).replace(PLACED_SECRET, maskPlacedSecret)
    : text;
  return NAMES_A_SECRET.test(masked) ? masked.replace(NAMED_VALUE, maskNamedValue) : masked;
}

/** `maskSecrets` for a document whose lines are cited by number: a key of many lines leaves as many. */
export function maskSecretsKeepingLines(text: string): string {
  return maskSecrets(text.replace(PRIVATE_KEY, (key) => MASK + key.replace(/[^\n]+/g, "")));
}
