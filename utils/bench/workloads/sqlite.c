// SQLite fills, indexes, joins, sorts and updates two tables in memory.
// Build with: -ISOURCES SOURCES/sqlite3.c -lm
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char script[] =
    "CREATE TABLE customers(id INTEGER PRIMARY KEY, name TEXT);"
    "CREATE TABLE orders(id INTEGER PRIMARY KEY, customer, item TEXT, cents);"
    "CREATE INDEX by_customer ON orders(customer);"
    "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 3000)"
    "  INSERT INTO orders"
    "  SELECT i, i * 7919 % 211, 'item-' || (i * 31 % 97), i % 500 FROM n;"
    "INSERT INTO customers"
    "  SELECT DISTINCT customer, 'customer-' || customer FROM orders;"
    "UPDATE orders SET cents = cents + 5 WHERE item LIKE '%7';"
    "DELETE FROM orders WHERE id % 10 = 0;"
    "SELECT sum(cents) FROM orders JOIN customers ON customer = customers.id"
    "  GROUP BY name, item ORDER BY 1;"
    "DROP TABLE orders; DROP TABLE customers;";

// Another input, with wider rows, a unique index and a subquery.
static const char other[] =
    "CREATE TABLE pages(url TEXT UNIQUE, site, size, body TEXT);"
    "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 4000)"
    "  INSERT INTO pages"
    "  SELECT '/page/' || (i * 7 % 4001), i % 37, i * i % 9973,"
    "         printf('%.*c', i % 200, 'x') FROM n;"
    "DELETE FROM pages WHERE size < (SELECT avg(size) / 4 FROM pages);"
    "SELECT max(size) + count(*) FROM pages WHERE url > '/page/2'"
    "  GROUP BY site ORDER BY sum(length(body));"
    "DROP TABLE pages;";

static int add_row(void *total, int count, char **values, char **names) {
  *(long *)total += atol(values[0]);
  return 0;
}

int main(int argc, char **argv) {
  int rounds = argc > 1 ? atoi(argv[1]) : 1;
  int isOther = argc > 2 && strcmp(argv[2], "other") == 0;
  sqlite3 *database;
  long total = 0;
  int failed = sqlite3_open(":memory:", &database);
  for (int round = 0; round < rounds && !failed; ++round)
    failed =
        sqlite3_exec(database, isOther ? other : script, add_row, &total, NULL);
  printf("%ld %s\n", total, sqlite3_errmsg(database));
  sqlite3_close(database);
  return failed;
}
