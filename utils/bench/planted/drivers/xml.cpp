// HEADER /usr/include/rapidxml/rapidxml.hpp
// RENAMED parse_node_attributes insert_coded_character
#include "noise.h"
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <rapidxml/rapidxml.hpp>

static const char *inputs[] = {
    "<a/>",
    "<a>text</a>",
    "<a><b/><c/></a>",
    "<a x='1' y=\"two\"/>",
    "<a>1 &lt; 2 &amp; 3 &gt; 0</a>",
    "<a t='&quot;&apos;'/>",
    "<a>&#65;&#x42;</a>",
    "<a>&#233;&#x20ac;</a>",
    "<a>&#x1F600;</a>",
    "<?xml version='1.0'?><a/>",
    "<a><!-- note --><b/></a>",
    "<a><![CDATA[<raw>]]></a>",
    "<!DOCTYPE a [<!x>]><a/>",
    "<?run now?><a/>",
    "<a>  two   words  </a>",
    "<a>one<b>two</b>three</a>",
    "\xef\xbb\xbf<a/>",
    "<a></b>",
    "<a x=1/>",
    "<a>",
    "<a  x = '1' ></a >",
    "<a><b><c>deep</c></b></a>",
};

static void print(const rapidxml::xml_node<> *node) {
  std::printf("(%d %s=%s", node->type(), node->name(), node->value());
  for (auto *each = node->first_attribute(); each;
       each = each->next_attribute())
    std::printf(" @%s=%s", each->name(), each->value());
  for (auto *child = node->first_node(); child; child = child->next_sibling())
    print(child);
  std::putchar(')');
}

int main(int, char **argv) {
  size_t chosen = std::atoi(argv[1]);
  if (chosen >= sizeof inputs / sizeof *inputs)
    return NO_SUCH_CASE;
  static rapidxml::xml_document<> document;
  for (int round = warm_up_rounds(); round > 0; --round)
    document.clear();
  char text[64] = {};
  std::strcpy(text, inputs[chosen]);
  try {
    document.parse<rapidxml::parse_full | rapidxml::parse_trim_whitespace |
                   rapidxml::parse_normalize_whitespace>(text);
    print(&document);
  } catch (const rapidxml::parse_error &error) {
    std::printf("%s at %td", error.what(), error.where<char>() - text);
  }
  std::putchar('\n');
}
