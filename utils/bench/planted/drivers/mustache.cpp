// HEADER /usr/include/kainjow/mustache.hpp
// RENAMED html_escape parse_tag_contents
#include "noise.h"
#include <iostream>
#include <kainjow/mustache.hpp>

using namespace kainjow::mustache;

static const char *inputs[] = {
    "No tags at all, only some text.",
    "Hello {{name}}!",
    "{{ name }} and {{  city  }}",
    "{{markup}}",
    "{{{markup}}}",
    "{{&markup}}",
    "{{#open}}yes{{/open}}{{#shut}}no{{/shut}}",
    "{{^open}}yes{{/open}}{{^shut}}no{{/shut}}",
    "{{#items}}<{{id}}>{{/items}}",
    "{{#words}}{{.}},{{/words}}",
    "{{^none}}empty{{/none}}",
    "{{owner.name}} of {{owner.city}}",
    "{{#owner}}{{name}} in {{city}}{{/owner}} {{name}}",
    "a{{! a comment }}b",
    "{{=<% %>=}}<% name %> {{name}}",
    "first\n{{#open}}\ninner\n{{/open}}\nlast\n",
    "first\r\n  {{#items}}\r\n{{id}}\r\n  {{/items}}\r\n",
    "[{{>footer}}]",
    "{{#loud}}{{name}}{{/loud}}",
    "{{missing}}|{{owner.missing}}|",
    "{{#open}}never closed",
    "{{/open}}",
    "{{name",
    "{{#items}}{{#open}}{{id}}{{name}}{{/open}}{{/items}}",
};

static data model() {
  data root, owner, items{data::type::list}, words{data::type::list};
  root.set("name", "Ada");
  root.set("city", "Turin");
  root.set("markup", "<b>\"fish\" & 'chips'</b>");
  root.set("open", data::type::bool_true);
  root.set("shut", data::type::bool_false);
  owner.set("name", "Bo");
  owner.set("city", "Lund");
  root.set("owner", owner);
  items << data{"id", "1"} << data{"id", "2"} << data{"id", "3"};
  root.set("items", items);
  words << "red" << "green";
  root.set("words", words);
  root.set("none", data::type::list);
  root.set("footer", partial{[] { return "by {{name}}"; }});
  root.set("loud", lambda{[](const std::string &text) { return text + "!"; }});
  return root;
}

int main(int, char **argv) {
  size_t chosen = std::stoul(argv[1]);
  if (chosen >= std::size(inputs))
    return NO_SUCH_CASE;
  for (int round = warm_up_rounds(); round > 0; --round)
    data{"warm"}.is_string();
  mustache page{inputs[chosen]};
  std::cout << (page.is_valid() ? page.render(model()) : page.error_message())
            << '\n';
}
