// Wording that people use for what will stay true.
import { anyOf } from "./cue.ts";

/** "That is our policy." */
export const NAMES_A_RULE = anyOf(
  `conventions?|polic(?:y|ies)|(?:house|ground|team|hard|the|our|one) rules?|house style|style guide
  standard(?:i[sz]ed?)?|non-negotiable|no exceptions|compliance|legal|contract(?:ual(?:ly)?)?|sla|on purpose
  deliberate(?:ly)?|intentional(?:ly)?|by design`,
  `约定(?!式)|规矩|规范|规定|惯例|原则|红线|硬性|铁律|合规|法务|合同|故意|有意|特意|门槛`,
);

/** "We squash every branch." */
export const TELLS_A_HABIT = anyOf(
  `we(?: (?:all|only|also|always|never|still|don't|do not|generally|usually|deliberately|can't|cannot))* (?:use
    run|deploy|ship|release|keep|store|follow|support|target|prefer|write|name|call|squash|rebase|merge|pin
    vendor|host|track|treat|allow|require|avoid|test|build|commit|log|put|tag|version|manage|format|work|do|bill
    serve|cut|mock|publish|branch|hard-delete|soft-delete)
  we (?:always|never|don't|do not|only)|we(?:'re| are) (?:\\w+ )?(?:on|stuck|using|pinned|locked|a|an|not allowed)
  our (?:[\\w-]+ ){1,4}(?:is|are|runs?|lives?|uses?|has|have|only|all|go(?:es)?|needs?|requires?)`,
  `(?:我们|咱们|我司)(?!先|来|看|试|刚|今|再|继续|去|一起)[^，。]{0,14}(?:用|是|走|不|只|都|没有|在|有|跑|按|叫|要求)`,
);

/** "We settled on Postgres", or the lesson behind such a choice. */
export const TELLS_A_DECISION = anyOf(
  `(?:we|team|they|i(?='ve))(?:'ve| have| has)? (?:\\w+ )?(?:decided|agreed|chose|picked|settled|ruled out
    rejected|went with|opted|signed off|adopted|evaluated|abandoned)
  we (?:tried|trialled|trialed) (?!that|it|this)\\w+|and (?:dropped|rejected|abandoned|ditched) it|backed it out
  (?:going|sticking|staying) with|decision|it's settled|the reason(?! it\\b)|which is why|that's why|burned us|bit us
  bitten`,
  `决定|敲定|拍板|定了|定下|说好|商量|讨论过|选型|最[后终](?:选|用|还是)|(?<!^我)试过|评估过|调研过|放弃了
  [又就]撤了|否了|之所以|吃过亏|出过|踩过|采用`,
);

/** "A shard means one customer's data." */
export const DEFINES_A_WORD = anyOf(
  `means|refers? to|stands? for|short for|(?:is|are) what we call|when (?:i|we) say|"X+" (?:is|are|here)
  (?:is|are) called|code ?name`,
  `指的是|是指|[特专]指|指代|的意思|叫做|简称|缩写|代号|"X+"\\s*(?:就?是|指|表示)|管[^，。]{1,12}叫`,
);

/** "Handlers must be pure." */
export const OBLIGES = anyOf(
  `must(?:n't)?|(?:has|have) to|needs? (?:to|a|an|two)|should(?:n't)? (?:always|never|only|be|go|use|have)
  (?:is|are)(?:n't| not)? (?:required|mandatory|forbidden|banned|allowed|off[- ]limits|frozen|read-only|deprecated)
  requires?|(?:so|which means) no|may (?:not|only)|rules out|stop (?:using|\\w+ing \\w+s)|remember to|nobody
  no one
  ^(?:(?:please|and|but|also) )?(?:don't|do not|avoid|prefer|no|only|keep|stick to|use|write|name|put|wrap
    reply|answer|respond|ask)
  can(?:'t|not) (?:use|be|exceed|have|go)`,
  `必须|务必|禁止|严禁|不[许准得]|不允许|只允许|只能|不能|不可以|不要|[得要]先|都[要得]|要求
  [^特区分级类识性]别[^的人]|^别|一定要|记得|不支持|不[进走写用]|需要先|才能|尽量|要[用走带写加转过放]|优先`,
);

/** "Never log a card number." */
export const ALLOWS_NO_EXCEPTION = anyOf(
  `(?:^|(?<=[,;:] ))(?:(?:please|and|but|also|so) )?(?:always|never)(?! (?:the|an?|this|that|so|\\w+[^su]s|\\w+[^e]ed|seen|been|had|heard|saw)\\b)
  don't ever|under no circumstances`,
  `一律|统一(?!一下|下)|一概|永远(?:不要|别)|任何时候|绝对不|千万[别不]`,
);

/** "Every table has an owner." */
export const COVERS_ALL_CASES = anyOf(
  `^(?:all|every|any|each|new)|every(?:thing|where|one| \\w+)|any(?:thing|where)
  all (?:\\w+ ){1,2}(?:is|are|go|must|should|need|use)|always|never|only|whenever|nightly|weekly
  before (?:you|every|any|committing|pushing|merging|running)`,
  `所有|任何|凡是|期间|全部|全都|每[个次天周月条晚]|都|默认|固定|[之交并线布]前|的时候|只`,
);

/** "The schemas live in db/." */
export const DESCRIBES_THE_SETUP = anyOf(
  `lives? (?:in|under|at|on)|runs? (?:on|in|at|behind|every|from|under|as)|listens? on
  go(?:es)? (?:next to|beside|in|into|through|out|under|to|via|at)|holds|kicks off|ships? (?:with|to|as)
  comes? (?:from|out of)|belongs? (?:in|to)|owns?|maintains|follows?|deploys? (?:from|to|via)|sits? (?:behind|in)
  talks? to|supports?|targets?|uses|expects|allows|caps|rate[- ]limits|resets|expires?|wipes|source of truth
  there(?:'s| is) no|^\\w+s (?:\\w+ ){0,3}are \\w+ed (?:with|by|in|from|as|at|on)
  (?:is|are|gets?)(?: (?:all|only|always|never|auto|\\w+ly))?[ -](?:generated|persisted|formatted|rejected
    excluded|encrypted|cached|configured|defined|published|stored|kept|managed|hosted|deployed|owned|maintained
    handled|written|built|shared|pinned|capped|limited|named|prefixed|tracked|served|vendored|reset|wiped
    overwritten|cut|signed|mirrored|synced|allocated|stuck on|in utc|utc)`,
  `放在|存在[^问]|跑在|部署在|托管在|写在|都在|负责|维护|生成的|用的是|用的|[是走用叫] ?[A-Za-z]
  [写用](?:中文|英文)|存的是|单位是|只支持|最低|至少|遵循|遵守|单独|依赖|兼容|上限|限[流制额]|最多|不超过|有效期
  会被|共用|为准|对应|归[^，。]{1,8}管|不发`,
);

/** "Passwords are hashed." */
export const TIMELESS_PRESENT = anyOf(
  `is|are|has|have|needs?|takes?|run|look like|exclude|include|get`,
  `是|用(?!户|例)|写|放|按(?!钮)|从|会|要`,
);

/** Production, branches, logs: what outlives a task. */
export const NAMES_A_LASTING_PART = anyOf(
  `prod(?:uction)?|staging|code|data|functions|files|ci|deploys|releases|commits|commit messages|branches|prs
  migrations|timestamps|dates|amounts|secrets|endpoints|customers|users|tests|logs|comments|names|ids|errors
  dependencies`,
  `线上|生产|预发|测试[环库]|发版|上线|分支|提交|命名|注释|接口|金额|时间|日志|依赖|客户|密钥|数据|代码|发布|版本
  文档|目录`,
);

/** People give reasons for rules more often than for tasks. */
export const GIVES_A_REASON = anyOf(
  `because|otherwise|since|so|or (?:else|it|the|you)|(?<=, )(?:not|never)|instead of|rather than`,
  `因为|所以|不然|否则|原因|不是|而不`,
);

/** A product, a path or a number. */
export const NAMES_A_PARTICULAR = /\S\s.*?(?:\b[A-Z][A-Za-z]|\d)|\w[/_]|[\u4e00-\u9fff] ?\w|\w ?[\u4e00-\u9fff]/;
