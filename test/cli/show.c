// The call tree as text, and the filters.
// RUN: %lstrace-clang -O2 --lstrace-all %s -o %t && rm -f %t.lstrace
// RUN: env LSTRACE_OPTIONS=output=%t.lstrace %t
// DEFINE: %{show} = %lstrace show %t.lstrace

// RUN: %{show} | FileCheck %s --strict-whitespace --check-prefix=TREE
// TREE:      {{^ +[0-9]+}}  main()  show.c
// TREE-NEXT: {{^ +[0-9]+}}    paint(color=Red, name="door")  show.c
// TREE-NEXT: {{^ +[0-9]+}}      box = {width=1, height=2}
// TREE-NEXT: {{^ +[0-9]+}}      grow(box=0x{{[0-9a-f]+}})  show.c
// TREE-NEXT: {{^ +[0-9]+}}        box->height = 4
// TREE-NEXT: {{^ +[0-9]+}}        return
// TREE-NEXT: {{^ +[0-9]+}}      box.height 2 -> 4 during grow
// TREE-NEXT: {{^ +[0-9]+}}      level = 1
// A shadowing variable has no old value, and does not give one.
// TREE-NEXT: {{^ +[0-9]+}}      level = 7
// TREE-NEXT: {{^ +[0-9]+}}      level 1 -> -1
// TREE-NEXT: {{^ +[0-9]+}}      level -1 -> 3
// TREE-NEXT: {{^ +[0-9]+}}      return 3

// The round that does something new stays between two folds.
// TREE:      count(limit=1000)
// TREE:      ... {{[0-9,]+}} events of this loop folded
// TREE:      rare = 500
// TREE:      ... {{[0-9,]+}} events of this loop folded
// TREE:      i 999 -> 1000
// RUN: %{show} | wc -l | FileCheck %s --check-prefix=SHORT
// SHORT: {{^[0-9][0-9]$}}
// RUN: %{show} --full | grep -c ' i .*->' | FileCheck %s --check-prefix=FULL
// FULL: {{^1000$}}

// DEFINE: %{calls} = grep -o '[a-z]*(.*)' | FileCheck %s --implicit-check-not='('
// RUN: %{show} --function 'pa*' --where 'color == Blue' | %{calls} --check-prefix=BLUE
// RUN: %{show} --where 'name == "roof" && box.height == 4' | %{calls} --check-prefix=BLUE
// RUN: %{show} --function paint --where 'return > 3' | %{calls} --check-prefix=BLUE
// RUN: %{show} --function paint --ever 'level == 4' | %{calls} --check-prefix=BLUE
// BLUE: paint(color=Blue, name="roof")
// BLUE: grow(box=
// RUN: %{show} --ever 'level < 0' --depth 0 | %{calls} --check-prefix=BOTH
// BOTH-COUNT-2: paint(
// RUN: %{show} --where 'level < 0' 2>&1 | FileCheck %s --check-prefix=NONE
// RUN: %{show} --thread 1 2>&1 | FileCheck %s --check-prefix=NONE
// NONE: lstrace: no call to show

// The open calls are given for context, and old values are still known.
// RUN: %{show} --last 3 | FileCheck %s --check-prefix=LAST
// LAST:      main()
// LAST-NEXT: count(limit=1000)
// LAST-NEXT: i 999 -> 1000
// LAST-NEXT: return
// LAST-NEXT: return 0
// RUN: %{show} --last 3 --json | count 3

// RUN: %{show} --function grow --source | FileCheck %s --check-prefix=SOURCE
// SOURCE:      | static void grow(struct Box *box) { box->height *= 2; }
// SOURCE-NEXT: box->height = 4

// RUN: not %{show} --function piant 2>&1 | FileCheck %s --check-prefix=FUNCTION
// FUNCTION: .lstrace': no traced function matches 'piant'; the nearest: paint,
// RUN: not %{show} --where 'levl > 1' 2>&1 | FileCheck %s --check-prefix=VARIABLE
// VARIABLE: no recorded variable is named 'levl'; the nearest: level,
// RUN: not %{show} --function paint --where 'box.heigth' 2>&1 | FileCheck %s --check-prefix=MEMBER
// MEMBER: 'box' has no member 'heigth'; the nearest: height,

// RUN: %lstrace stats %t.lstrace | FileCheck %s --check-prefix=STATS
// STATS: 1,035 events, 6 calls, 1 thread, 0 gaps
// STATS: 1,005 97.1% 1 count
// STATS: 1,000 96.6% show.c:{{[0-9]+}} i in count
// STATS: lstrace select {{.*}}.lstrace -o hot.list
// RUN: %{show} --json | count 1035
// RUN: %lstrace stats --json %t.lstrace | FileCheck %s --check-prefix=STATS-JSON
// STATS-JSON: "events":1035,"calls":6,"gaps":0

// RUN: %lstrace history %t.lstrace paint box.height --json | FileCheck %s --check-prefix=HISTORY
// HISTORY:      "path":"box.height","type":"int","value":2}
// HISTORY-NEXT: "value":4,"indirect":true,"callee":"grow","old":2,"likely_cause":{"function":"grow",{{.*}}"path":"box->height"}

enum Color { Red, Blue };
struct Box {
  int width, height;
};

static void grow(struct Box *box) { box->height *= 2; }

static int paint(enum Color color, const char *name) {
  struct Box box = {1, 2};
  grow(&box);
  int level = 1;
  {
    int level = 7;
  }
  level = -1;
  level = 3 + color;
  return level;
}

static void count(int limit) {
  for (int i = 0; i < limit; ++i)
    if (i == 500) {
      int rare = i;
    }
}

int main(void) {
  paint(Red, "door");
  paint(Blue, "roof");
  count(1000);
  return 0;
}
