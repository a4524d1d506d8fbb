// How much a statement sounds like something that will still be true next month.
import { anyOf, type Cue } from "./cue.ts";

/** The user says outright that it is to last. */
export const MEANT_TO_LAST = anyOf(
  `from (?:now|here|today) on|going forward|moving forward|in (?:the )?future|for (?:the )?future|from this point|henceforth|as a (?:general )?rule|by default|in general|^(?:please )?remember(?! when)|(?:keep|bear) in mind|for the record|make a note|make it a rule|(?:whenever|any ?time|every time|each time) you`,
  `(?:^|[，,\\s：:]|项目|仓库|我们|咱们|你|代码|那)(?:以后|今后|往后|之后都|后续都?)|[^\\d完好了]以后(?:都|一律|统一|不|别|就|只|要)|从(?:现在|今天|今往后)|记住|记一下|记下|记着|牢记|长期`,
);

export const CORRECTION = anyOf(
  `correction|scratch (?:that|what)|(?:forget|ignore|disregard) what i|i was wrong|i misspoke|change of plans?|changed (?:my|our) minds?|no longer|^update|as of|(?:is|are|it's) now|^actually\\b.* now|now (?:lives?|uses?|runs?|goes|go)|(?:we|team|they)(?:'ve| have| has)? (?:\\w+ )?(?:moved|switched|migrated|changed|replaced|dropped|raised|lowered|renamed|upgraded)|(?:has|have|was|were|got) (?:been )?(?:moved|renamed|replaced|retired|changed|raised|lowered)|voted to`,
  `更正|纠正|作废|说错了|不再|不算数|改口|改主意|之前说的|前面说的|上次说的|(?:已经?|现在|我们)[^，。]{0,8}(?:[改换迁切搬][成到用为]|升级?到|弃用|下线|废弃)|[改换迁切搬降调][成到用为][^，。]{1,24}了|不用[^，。]{1,16}了`,
);

export const ABOUT_THE_USER = anyOf(
  `i(?: (?:really|much|strongly|generally|personally|always|usually|just))? (?:prefer|like|love|hate|dislike|can't stand|favou?r|don't (?:like|use|read|speak|want to see))(?! (?:it|this|that|what|how|the way)\\b)|i'd (?:much )?rather|my (?:preference|style|taste|habit)|pet peeve|i find \\w+ (?:hard|confusing|annoying|easier)|i want (?:short|brief|terse|concise|all|every)
  i(?:'m| am) (?:on (?:a |an )?(?:windows|mac\\w*|linux|ubuntu|arch|nixos|fedora|debian|wsl\\d?|m\\d)|a |an |new to|not a |colou?r|dyslexic|blind|based in)|i (?:only |always |mostly |usually )?(?:use(?! the)|work (?:on|in|from)|develop|come from|code in)|my (?:\\w+ )?(?:machine|laptop|editor|shell|os|terminal|ide|time ?zone|background|first language|native language) (?:is|has|runs)|call me`,
  `我(?:[写看]代码|个人|自己|一般|平时|比较|更|还是|一直|最|很|特别|是真的?)*(?:不太?)?(?:喜欢|习惯|偏好|倾向|讨厌|受不了|看不惯|看不懂|烦)|我的(?:习惯|偏好|风格)|我(?:本地|本机|的?电脑|的?机器|的?开发机|的?编辑器|的?终端|这边)[^，。]{0,4}(?:是|用|装)|我(?:平时|一直|一般|主要|只)用|我用的是|我是(?:个|做|写|搞|学|色|新手|后端|前端)|我[^，。]{0,8}(?:不熟|不太懂|不太好|出身|色盲|色弱)|叫我`,
);

export const ABOUT_THE_PROJECT = anyOf(
  `(?:this|our|the whole|the entire) (?:repo|repository|project|code ?base|monorepo|team|app|service|company|org|shop|product|library)|around here|(?:project|repo|team|company)-wide|on the team`,
  `(?:这个|本|整个|我们|咱们)的?(?:项目|仓库|工程|代码库|团队|系统|服务|产品)|项目[里中]|仓库里|[组队]里|组内|公司|团队|全站|全项目`,
);

const cue = (weight: number, english: string, chinese: string): Cue => ({ weight, pattern: anyOf(english, chinese) });

const FOR: Cue[] = [
  { weight: 4, pattern: MEANT_TO_LAST },
  { weight: 3, pattern: CORRECTION },
  { weight: 3, pattern: ABOUT_THE_USER },
  { weight: 2, pattern: ABOUT_THE_PROJECT },
  // Offered as background.
  cue(
    2,
    "fyi|heads[- ]up|for (?:context|reference)|(?:just )?so you know|note that|be aware|background|reminder|gotcha|btw|by the way|you should know|worth knowing|remember",
    "背景|提醒一下|说一下|说明一下|顺便说|提一句|注意|坑",
  ),
  // Names itself a rule.
  cue(
    2,
    "conventions?|polic(?:y|ies)|(?:house|ground|team|hard|the|our|one) rules?|house style|style guide|standard(?:i[sz]ed?)?|non-negotiable|no exceptions|compliance|legal|contract(?:ual(?:ly)?)?|sla|on purpose|deliberate(?:ly)?|intentional(?:ly)?|by design",
    "约定(?!式)|规矩|规范|规定|惯例|原则|红线|硬性|铁律|合规|法务|合同|故意|有意|特意|门槛",
  ),
  // What "we" do as a habit.
  cue(
    3,
    `we(?: (?:all|only|also|always|never|still|don't|do not|generally|usually|deliberately|can't|cannot))* (?:use|run|deploy|ship|release|keep|store|follow|support|target|prefer|write|name|call|squash|rebase|merge|pin|vendor|host|track|treat|allow|require|avoid|test|build|commit|log|put|tag|version|manage|format|work|do|bill|serve|cut|mock|publish|branch|hard-delete|soft-delete)|we (?:always|never|don't|do not|only)|we(?:'re| are) (?:\\w+ )?(?:on|stuck|using|pinned|locked|a|an|not allowed)
    our (?:[\\w-]+ ){1,4}(?:is|are|runs?|lives?|uses?|has|have|only|all|go(?:es)?|needs?|requires?)`,
    "(?:我们|咱们|我司)(?!先|来|看|试|刚|今|再|继续|去|一起)[^，。]{0,14}(?:用|是|走|不|只|都|没有|在|有|跑|按|叫|要求)",
  ),
  // A decision, or the lesson behind one.
  cue(
    3,
    "(?:we|team|they|i(?='ve))(?:'ve| have| has)? (?:\\w+ )?(?:decided|agreed|chose|picked|settled|ruled out|rejected|went with|opted|signed off|adopted|evaluated|abandoned)|we tried (?!that|it|this)\\w+|(?:going|sticking|staying) with|decision|it's settled|the reason (?!it)|which is why|that's why|burned us|bit us|bitten",
    "决定|敲定|拍板|定了|定下|说好|商量|讨论过|选型|最[后终](?:选|用|还是)|(?<!^我)试过|评估过|调研过|放弃了|之所以|吃过亏|出过|踩过|采用",
  ),
  // Defines a word.
  cue(
    3,
    `means|refers? to|stands? for|short for|(?:is|are) what we call|when (?:i|we) say|"X+" (?:is|are|here)|(?:is|are) called|code ?name`,
    `指的是|是指|指代|的意思|叫做|简称|缩写|代号|"X+"\\s*(?:就?是|指|表示)|管[^，。]{1,12}叫`,
  ),
  // An obligation.
  cue(
    2,
    "must(?:n't)?|(?:has|have) to|needs? (?:to|a|an|two)|should(?:n't)? (?:always|never|only|be|go|use|have)|(?:is|are)(?:n't| not)? (?:required|mandatory|forbidden|banned|allowed|off[- ]limits|frozen|read-only|deprecated)|requires?|may (?:not|only)|rules out|stop using|nobody|no one|^(?:(?:please|and|but|also) )?(?:don't|do not|avoid|prefer|no|only|keep|stick to|use|write|name|put|wrap|reply|answer|respond|ask)|can(?:'t|not) (?:use|be|exceed|have|go)",
    "必须|务必|禁止|严禁|不[许准得]|不允许|只允许|只能|不能|不可以|不要|[得要]先|都[要得]|要求|[^特区分级类识性]别[^的人]|^别|一定要|记得|不支持|不[进走写用]|需要先|才能|尽量|要[用走带写加转过放]|优先",
  ),
  cue(
    3,
    "(?:^|(?<=[,;:] ))(?:(?:please|and|but|also|so) )?(?:always|never)|don't ever|under no circumstances",
    "一律|统一(?!一下|下)|一概|永远(?:不要|别)|任何时候|绝对不|千万[别不]",
  ),
  // Holds for all cases.
  cue(
    1.5,
    "^(?:all|every|any|each|new)|every(?:thing|where|one| \\w+)|any(?:thing|where)|all (?:\\w+ ){1,2}(?:is|are|go|must|should|need|use)|always|never|only|whenever|nightly|weekly|before (?:you|every|any|committing|pushing|merging|running)",
    "所有|任何|凡是|期间|全部|全都|每[个次天周月条晚]|都|默认|固定|[之交并线布]前|的时候|只",
  ),
  // Says how things are set up.
  cue(
    2,
    `lives? (?:in|under|at|on)|runs? (?:on|in|at|behind|every|from|under|as)|listens? on|go(?:es)? (?:in|into|through|out|under|to|via|at)|holds|kicks off|ships? with|comes? (?:from|out of)|belongs? (?:in|to)|owns?|maintains|follows?|deploys? (?:from|to|via)|sits? (?:behind|in)|talks? to|supports?|targets?|uses|expects|allows|caps|rate[- ]limits|resets|expires?|wipes|source of truth|there(?:'s| is) no|^\\w+s (?:\\w+ ){0,3}are \\w+ed (?:with|by|in|from|as|at|on)
    (?:is|are|gets?)(?: (?:all|only|always|never|auto|\\w+ly))?[ -](?:generated|persisted|formatted|rejected|excluded|encrypted|cached|configured|defined|published|stored|kept|managed|hosted|deployed|owned|maintained|handled|written|built|shared|pinned|capped|limited|named|prefixed|tracked|served|vendored|reset|wiped|overwritten|cut|signed|mirrored|synced|allocated|stuck on|in utc|utc)`,
    "放在|存在[^问]|跑在|部署在|托管在|写在|都在|负责|维护|生成的|用的是|用的|[是走用] ?[A-Za-z]|存的是|单位是|只支持|最低|至少|遵循|遵守|单独|依赖|兼容|上限|限[流制额]|最多|不超过|有效期|会被|共用|为准|对应|归[^，。]{1,8}管|不发",
  ),
  // The timeless present: "Passwords are hashed…", "The box is in…".
  cue(1, "is|are|has|have|needs?|takes?|run|look like|exclude|include|get", "是|用|写|放|按|从|会|要"),
  // Names something in particular: a product, a path, a number.
  { weight: 1, pattern: /\S\s.*?(?:\b[A-Z][A-Za-z]|\d)|\w[/_]|[\u4e00-\u9fff] ?\w|\w ?[\u4e00-\u9fff]/ },
  // Speaks of the lasting parts of a project.
  cue(
    1,
    "prod(?:uction)?|staging|code|data|functions|files|ci|deploys|releases|commits|commit messages|branches|prs|migrations|timestamps|dates|amounts|secrets|endpoints|customers|users|tests|logs|comments|names|ids|errors|dependencies",
    "线上|生产|预发|测试[环库]|发版|上线|分支|提交|命名|注释|接口|金额|时间|日志|依赖|客户|密钥|数据|代码|发布|版本|文档|目录",
  ),
  // Gives a reason, as one does for a rule.
  cue(
    1,
    "because|otherwise|since|so|or (?:else|it|the|you)|, not|instead of|rather than",
    "因为|所以|不然|否则|原因|不是|而不",
  ),
];

const AGAINST: Cue[] = [
  // Points at the work in hand.
  cue(
    -2,
    "(?:this|these|that|those) (?:function|method|file|line|code|class|component|query|error|bug|loop|page|button|variable|part|bit|version|diff|output|snippet|block|approach|endpoint|case)s?|^(?:this|that|it|it's|that's|these|those|here|here's|they)|you (?:just|forgot|missed|broke|wrote|added|changed|did)|your|above|below|line \\d+|yet|again|already",
    "这[段行里块儿几条版页]|[这那]一?个(?:函数|方法|文件|类|组件|接口|字段|变量|页面|问题|写法|方案|报错|逻辑|地方)|^[这那]个(?!项目|仓库|工程|团队|系统|服务|库)|刚才|刚刚|你刚|上面|下面|第 ?[\\d一二三四五]+ ?[行个条步]|你(?:写|改|加|漏|少|忘)",
  ),
  // Reports trouble.
  cue(
    -2.5,
    "(?<!\\bi )(?:is|are|keeps?|started|was) (?:\\w+ )?(?:failing|broken|crashing|red|down|slow|flaky|wrong|timing out|hanging|throwing|missing|empty)|(?:always|never|sometimes) (?:\\w+s|get|see)(?<!uses|goes|runs|has|is|means|needs|deploys|lives|gets)|doesn't \\w+ any ?more|fails?|failed|crash(?:es|ed)|throws|hangs|times out|(?:doesn't|isn't|not|won't|stopped) (?:work\\w*|load\\w*|compil\\w*|start\\w*|render\\w*)|bug|typo|getting|seems?|looks? like|complain\\w*|report(?:s|ed|ing) (?:that|a)|must (?:be (?:a|the|some\\w*)|have)",
    "报错|报了|失败|挂了|崩|卡[住顿十几]|卡死|超时了|白屏|不对|不生效|没反应|有问题|有个? ?bug|出错|打不开|起不来|跑不|不行|(?<!不然|否则)连不上|太[慢长多大]了|总是|老是|又|反馈|返回(?:空|null| ?[45]\\d\\d)|永远(?:是|返回|为|进不|走不)",
  ),
  // Describes one screen, as a feature request or a bug report does.
  cue(
    -2,
    "button|modal|dialog|card|sidebar|spinner|tooltip|dropdown|(?:first|second|third|last|new) (?:row|column|item|one)",
    "按钮|弹窗|弹框|下拉|标题|字号|输入框|表格|列表页",
  ),
  // Tells of something that happened.
  cue(
    -1.5,
    "^(?:i|we) (?:just )?(?:ran|got|saw|found|added|pushed|restarted|merged|noticed)|yesterday|this morning|just now|since the",
    "昨天|早上|发现|找到了|[过完好合少多]了(?:[，。]|$)",
  ),
  // Small talk.
  cue(
    -3,
    "thanks|thank you|sorry|nice|great|lunch|coffee|meeting in|i'll|i'm (?:going|heading|off|back)|^you(?:'re| are)|i have to (?:leave|go|run)",
    "谢谢|辛苦|不错|不好意思|抱歉|吃饭|开会去|我先|我去|下班|厉害|你真",
  ),
];

const CUES = [...FOR, ...AGAINST];

/** At this much evidence a statement is taken for a lasting fact. */
export const ENOUGH_EVIDENCE = 3;

export function evidenceIn(statement: string): number {
  return CUES.reduce((sum, { weight, pattern }) => sum + (pattern.test(statement) ? weight : 0), 0);
}
