import { camel, clock, hex, noun, shell, testSamples, times } from "./support.ts";

testSamples({
  ESLint: {
    call: shell("npx eslint src", 1),
    text: `${times(13, (n) => `\nC:\\My App\\src\\${noun(n)}.js\n${times(12, (k) => `  ${k + 1}:7  warning  '${noun(k)}' is never reassigned    prefer-const`)}`)}
  40:3  error    'offset' is not defined        no-undef

✖ 157 problems (1 error, 156 warnings)`,
    keeps: ["route.js:40", "'offset' is not defined", "no-undef", "prefer-const", "156 warnings"],
  },
  "MSBuild, which prints everything twice": {
    call: shell("dotnet build", 1),
    text: `${times(60, (n) => `C:\\My App\\${camel(n)}.cs(${n},9): warning CS8618: Property '${noun(n)}' must not be null [C:\\My App\\Shop.csproj]`)}
C:\\My App\\Cart.cs(21,13): error CS0103: The name 'totl' does not exist in the current context [C:\\My App\\Shop.csproj]
`
      .repeat(2)
      .concat("    60 Warning(s)\n    1 Error(s)"),
    keeps: ["Cart.cs(21,13)", "CS0103", "'totl'", "CS8618", "×60", "60 Warning(s)", "1 Error(s)"],
  },
  "Maven's compiler": {
    call: shell("mvn compile", 1),
    text: `${times(150, (n) => `[INFO] Downloaded from central: https://repo.example/${noun(n)}/${n}.jar (${n} kB at 2 MB/s)`)}
${times(30, (n) => `[WARNING] /app/${camel(n)}.java:[${n},5] found raw type: java.util.List`)}
[ERROR] /app/Cart.java:[21,9] cannot find symbol
  symbol:   method totl()
[ERROR] /app/Stock.java:[4,9] cannot find symbol
  symbol:   class Shelf
[INFO] BUILD FAILURE`,
    keeps: ["Cart.java:[21,9]", "totl()", "Stock.java:[4,9]", "class Shelf", "raw type", "BUILD FAILURE"],
  },
  Kotlin: {
    call: shell("./gradlew build", 1),
    text: `${times(90, (n) => `w: file:///app/${camel(n)}.kt:${n}:9 Variable '${noun(n)}' is never used`)}
e: file:///app/Cart.kt:21:9 Unresolved reference: totl
BUILD FAILED in 3s`,
    keeps: ["Cart.kt:21", "Unresolved reference: totl", "never used", "BUILD FAILED"],
  },
  "Clang and the linker": {
    call: shell("make", 2),
    text: `${times(50, (n) => `cc -O2 -c src/${noun(n)}${n}.c\nsrc/${noun(n)}${n}.c:6:9: warning: unused variable 'tmp' [-Wunused-variable]\nint tmp;\n    ^\n1 warning generated.`)}
/usr/bin/ld: cart.o: in function \`total':
cart.c:(.text+0x1f): undefined reference to \`tax_rate'
collect2: error: ld returned 1 exit status
make: *** [Makefile:9: shop] Error 1`,
    keeps: ["cart.o: in function", "undefined reference to `tax_rate'", "ld returned 1", "-Wunused-variable"],
  },
  Ruff: {
    call: shell("ruff check", 1),
    text: `${times(60, (n) => `F401 [*] \`${noun(n)}\` imported but unused\n --> app/m${n}.py:1:8\n  |\n1 | import ${noun(n)}\n  |        ^^\n  |\nhelp: Remove unused import\n  - import ${noun(n)}\n1 + import os\n`)}
F821 Undefined name \`totl\`
 --> app/cart.py:22:12

Found 61 errors.`,
    keeps: ["F401", "F821 Undefined name `totl`", "app/cart.py:22", "Found 61 errors"],
  },
  "mypy, with every error's place": {
    call: shell("mypy .", 1),
    text: `${times(80, (n) => `app/${noun(n % 4)}.py:${n + 100}: error: Function is missing a return type annotation  [no-untyped-def]`)}
app/cart.py:24: error: Incompatible return value type (got "str", expected "int")  [return-value]
Found 81 errors in 4 files (checked 12 source files)`,
    keeps: ["app/cart.py:24", 'got "str", expected "int"', "no-untyped-def", "price.py:103,107", ",179", "Found 81"],
  },
  ShellCheck: {
    call: shell("shellcheck *.sh", 1),
    text: `${times(40, (n) => `\nIn s${n}.sh line 2:\necho $v\n     ^-- SC2086 (info): Double quote to prevent globbing.\n\nDid you mean:\necho "$v"\n`)}
In rate.sh line 12:
[ $a==1 ]
  ^-- SC2086 (info): Double quote to prevent globbing.
    ^-- SC2077 (error): You need spaces around the comparison operator.`,
    keeps: ["In rate.sh line 12: error SC2077", "SC2086"],
  },
  "docker build": {
    call: shell("docker build .", 1),
    text: `${times(80, (n) => `#5 sha256:${hex(n)}${hex(n + 1)} ${n}.2MB / 90MB ${n}.1s`)}
#8 [4/6] RUN pip install -r requirements.txt
${times(120, (n) => `#8 ${n}.31 Collecting ${noun(n)}-${hex(n)} (from -r requirements.txt (line ${n}))`)}
#8 121.0 ERROR: No matching distribution found for psycopg==9.9
#8 ERROR: process "/bin/sh -c pip install -r requirements.txt" did not complete successfully: exit code: 1
Dockerfile:7
   7 | >>> RUN pip install -r requirements.txt
ERROR: failed to solve: exit code: 1`,
    keeps: ["[4/6] RUN pip install", "psycopg==9.9", "Dockerfile:7", "failed to solve"],
  },
  "pip with progress bars": {
    call: shell("python -m pip install -r requirements.txt"),
    text: `${times(70, (n) => `Collecting ${noun(n)}${noun(n >> 2)}\n  Downloading ${noun(n)}-1.${n}-py3-none-any.whl (${n} kB)\n     ${"━".repeat(40)} ${n}/${n} kB 9 MB/s eta 0:00:00`)}
ERROR: pip's dependency resolver found a conflict.
cart 2.0 requires stock<2, but you have stock 3.1 which is incompatible.
Successfully installed cart-2.0 stock-3.1`,
    keeps: ["cart 2.0 requires stock<2", "Successfully installed cart-2.0 stock-3.1"],
  },
  "apt-get": {
    call: shell("sudo apt-get install -y shop", 100),
    text: `${times(90, (n) => `Selecting previously unselected package lib${noun(n)}${noun(n >> 3)}.\nPreparing to unpack .../${n}-lib${noun(n)}_1.${n}_amd64.deb ...\nUnpacking lib${noun(n)}${noun(n >> 3)} (1.${n}) ...`)}
dpkg: error processing package shop (--configure):
 installed shop package post-installation script subprocess returned error exit status 1
${times(90, (n) => `Setting up lib${noun(n)}${noun(n >> 3)} (1.${n}) ...`)}
E: Sub-process /usr/bin/dpkg returned an error code (1)`,
    keeps: ["error processing package shop", "post-installation script", "E: Sub-process"],
  },
  "terraform plan": {
    call: shell("terraform plan"),
    text: `${times(150, (n) => `aws_s3_object.${noun(n)}[${n}]: Refreshing state... [id=${hex(n)}]`)}
${times(12, (n) => `  # aws_sqs_queue.${noun(n)} will be created\n  + resource "aws_sqs_queue" "${noun(n)}" {\n${times(12, (k) => `      + ${noun(k)} = (known after apply)`)}\n    }\n`)}
  # aws_db_instance.main must be replaced
      ~ engine_version = "14.9" -> "16.2" # forces replacement
Plan: 13 to add, 0 to change, 1 to destroy.`,
    keeps: ["aws_sqs_queue.order", "aws_sqs_queue.search", "main must be replaced", '"14.9" -> "16.2"', "1 to destroy"],
  },
  "a job's log from GitHub Actions": {
    call: shell("gh run view 7 --log"),
    text: `${times(200, (n) => `  ✓ case ${n} (1 ms)`)}\n  ● cart › adds tax\n    Expected: 108\n    Received: 100\nTests: 1 failed, 200 passed\n##[error]Process completed with exit code 1.`
      .split("\n")
      .map((line, n) => `test\tRun npm test\t2026-03-03T${clock(n)}.1234567Z ${line}`)
      .join("\n"),
    keeps: ["adds tax", "Expected: 108", "Received: 100", "1 failed, 200 passed", "exit code 1"],
  },
});
