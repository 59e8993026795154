#include "mcp/Tool.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace lstrace::mcp {
namespace {

using Type = Tool::Type;
using Argument = Tool::Argument;
using Values = std::vector<std::string>;

Argument pageArgument() {
  return {"page", Type::Integer, "Which page of a long answer, from 1"};
}

/// A command's usage gives an operand only a word, such as TRACE.
Argument argumentForWord(StringRef Word) {
  Word.consume_front("0x");
  std::string Name = Word.lower();
  auto [Is, Meaning] =
      StringSwitch<std::pair<Type, StringRef>>(Name)
          .Case("trace", {Type::Trace, "The path of a trace or a pack"})
          .Case("a", {Type::Trace, "The path of one run's trace"})
          .Case("b", {Type::Trace, "The path of the other run's trace"})
          .Case("function",
                {Type::String,
                 "A function's name or a glob, such as shop::Cart::add"})
          .Case("path", {Type::String, "A variable or a part of one, such as "
                                       "total, this->count or rows[2].id"})
          .Case("file", {Type::String, "A source file's name"})
          .Case("line", {Type::Integer, "A line of that file"})
          .Case("address", {Type::String, "An address, such as 0x7ffc1a20"})
          .Case("pid", {Type::Integer, "The id of a running process"})
          .Default({Type::String, Word});
  return {Name, Is, Meaning.str()};
}

std::string withUnderscores(StringRef Name) {
  std::string Result = Name.str();
  std::ranges::replace(Result, '-', '_');
  return Result;
}

bool isRepeatable(const cl::Option &Option) {
  return is_contained({cl::ZeroOrMore, cl::OneOrMore},
                      Option.getNumOccurrencesFlag());
}

bool isRequired(const cl::Option &Option) {
  return is_contained({cl::Required, cl::OneOrMore},
                      Option.getNumOccurrencesFlag());
}

json::Object schemaOfValue(Type Is) {
  auto Of = [](StringRef Name) { return json::Object{{"type", Name}}; };
  switch (Is) {
  case Type::Boolean:
    return Of("boolean");
  case Type::Integer:
    return json::Object{{"type", "integer"}, {"minimum", 0}};
  case Type::Id:
    return json::Object{{"anyOf", json::Array{Of("string"), Of("integer")}}};
  case Type::String:
  case Type::Trace:
    return Of("string");
  }
  llvm_unreachable("every type is handled");
}

json::Object schemaOf(const Argument &Each) {
  json::Object Schema = schemaOfValue(Each.Is);
  if (Each.IsList) {
    json::Object Several{{"type", "array"}, {"items", schemaOfValue(Each.Is)}};
    Schema = json::Object{
        {"anyOf", json::Array{std::move(Schema), std::move(Several)}}};
  }
  Schema["description"] = Each.Description;
  return Schema;
}

/// Agents often quote numbers, so digits in a string count as a number.
Expected<std::string> textOf(const Argument &Wanted, const json::Value &Given) {
  auto Refuse = [&](StringRef Kind) {
    return createStringError("'" + Wanted.Name + "' takes " + Kind);
  };
  if (Wanted.Is == Type::Boolean) {
    if (!Given.getAsBoolean())
      return Refuse("true or false");
    return *Given.getAsBoolean() ? "true" : "";
  }
  std::optional<StringRef> Text = Given.getAsString();
  if (Wanted.Is == Type::String || Wanted.Is == Type::Trace) {
    if (!Text || Text->contains('\0'))
      return Refuse("a string");
    return Text->str();
  }
  if (Wanted.Is == Type::Id && Text)
    return Text->str();
  if (std::optional<int64_t> Number = Given.getAsInteger(); Number >= 0)
    return itostr(*Number);
  if (uint64_t Number; Text && to_integer(*Text, Number, 10))
    return utostr(Number);
  return Refuse("a whole number that is not negative");
}

/// Null, false and an empty string all stand for an argument that is left out.
Expected<Values> valuesOf(const Argument &Wanted, const json::Object &Given) {
  const json::Value *Found = Given.get(Wanted.Name);
  if (!Found || Found->getAsNull())
    return Values();
  const json::Array *Several = Wanted.IsList ? Found->getAsArray() : nullptr;
  Values Texts;
  for (const json::Value &Each :
       Several ? ArrayRef(Several->data(), Several->size())
               : ArrayRef(*Found)) {
    Expected<std::string> Text = textOf(Wanted, Each);
    if (!Text)
      return Text.takeError();
    if (!Text->empty())
      Texts.push_back(std::move(*Text));
  }
  return Texts;
}

std::string namesOf(ArrayRef<Argument> Arguments, StringRef Separator) {
  auto Quoted = [](const Argument &Each) { return "'" + Each.Name + "'"; };
  return join(map_to_vector(Arguments, Quoted), Separator);
}

} // namespace

Tool::Tool(const cl::SubCommand &Command, StringRef WhenToUse,
           ArrayRef<const cl::Option *> Withheld, std::function<int()> Run)
    : Name(withUnderscores(Command.getName())),
      Description((Command.getDescription() + ". " + WhenToUse).str()),
      Run(std::move(Run)) {
  for (cl::Option *Operand : Command.PositionalOpts)
    addOperand(*Operand);
  SmallVector<cl::Option *> Options;
  // The map also has LLVM's own options, such as --help. `-o` writes a file.
  for (const auto &[Key, Option] : Command.OptionsMap)
    if (Option->Subs.contains(&Command) && Option->ArgStr != "o" &&
        !is_contained(Withheld, Option))
      Options.push_back(Option);
  std::ranges::sort(Options, {}, &cl::Option::ArgStr);
  for (cl::Option *Option : Options)
    addOption(*Option);
}

void Tool::addOperand(cl::Option &Operand) {
  StringRef Usage = Operand.HelpStr.trim("[].");
  Parameter &Added = Parameters.emplace_back(Parameter{&Operand, {}});
  for (StringRef Alternative : split(Usage, '|')) {
    Form &Words = Added.Forms.emplace_back();
    for (StringRef Word : split(Alternative, ':')) {
      Argument &Each = Words.emplace_back(argumentForWord(Word));
      Each.IsList = isRepeatable(Operand);
      Each.IsRequired = isRequired(Operand) && !Usage.contains('|');
    }
  }
}

void Tool::addOption(cl::Option &Option) {
  Type Is = StringSwitch<Type>(Option.ValueStr)
                .Case("N", Type::Integer)
                .Case("ID", Type::Id)
                .Default(Type::String);
  if (Option.getValueExpectedFlag() != cl::ValueRequired)
    Is = Type::Boolean;
  std::string Meaning = Option.HelpStr.str();
  if (!Option.ValueStr.empty())
    Meaning = (Option.ValueStr + ": " + Meaning).str();
  Argument Only = {withUnderscores(Option.ArgStr), Is, Meaning,
                   isRepeatable(Option), isRequired(Option)};
  Parameters.push_back({&Option, {Form{Only}}});
}

std::vector<Argument> Tool::arguments() const {
  std::vector<Argument> All;
  for (const Parameter &Each : Parameters)
    for (const Form &Words : Each.Forms)
      append_range(All, Words);
  All.push_back(pageArgument());
  return All;
}

json::Object Tool::describe() const {
  json::Object Properties;
  json::Array Required;
  for (const Argument &Each : arguments()) {
    assert(!Properties.get(Each.Name) && "two arguments have one name");
    Properties[Each.Name] = schemaOf(Each);
    if (Each.IsRequired)
      Required.push_back(Each.Name);
  }
  return json::Object{
      {"name", Name},
      {"description", Description},
      {"inputSchema", json::Object{{"type", "object"},
                                   {"properties", std::move(Properties)},
                                   {"required", std::move(Required)},
                                   {"additionalProperties", false}}},
      {"annotations",
       json::Object{{"readOnlyHint", true}, {"openWorldHint", false}}}};
}

Error Tool::bind(const Parameter &Each, const json::Object &Given,
                 Invocation &Call) const {
  SmallVector<std::string> Choices;
  unsigned FormsGiven = 0;
  for (const Form &Words : Each.Forms) {
    Choices.push_back(namesOf(Words, " and "));
    Values Texts;
    for (const Argument &Word : Words) {
      Expected<Values> Own = valuesOf(Word, Given);
      if (!Own)
        return Own.takeError();
      append_range(Texts, *Own);
    }
    if (Texts.empty())
      continue;
    ++FormsGiven;
    if (Words.size() > 1)
      Texts = {join(Texts, ":")};
    if (Words.front().Is == Type::Trace)
      Call.TracePaths.push_back(Texts);
    for (std::string &Text : Texts)
      Call.Settings.emplace_back(Each.Target, std::move(Text));
  }
  if (FormsGiven > 1)
    return createStringError("give " + join(Choices, ", or ") + ", not both");
  if (FormsGiven == 0 && isRequired(*Each.Target))
    return createStringError(Name + " needs " + join(Choices, ", or "));
  return Error::success();
}

Expected<Invocation> Tool::bind(const json::Object &Given) const {
  std::vector<Argument> Known = arguments();
  for (const auto &Entry : Given)
    if (StringRef Key = Entry.first;
        none_of(Known, [&](const Argument &Each) { return Each.Name == Key; }))
      return createStringError(Name + " has no argument '" + Key +
                               "'; it takes " + namesOf(Known, ", "));
  Invocation Call;
  for (const Parameter &Each : Parameters)
    if (Error Failure = bind(Each, Given, Call))
      return Failure;
  Expected<Values> Page = valuesOf(pageArgument(), Given);
  if (!Page)
    return Page.takeError();
  if (!Page->empty() && to_integer(Page->front(), Call.Page) && !Call.Page)
    return createStringError("pages are numbered from 1");
  return Call;
}

int Tool::run(const Invocation &Call) const {
  // No command line is parsed, so no value can pass for an option or for the
  // name of a response file.
  for (auto [Position, Setting] : enumerate(Call.Settings))
    if (auto [Option, Text] = Setting;
        Option->addOccurrence(Position + 1, Option->ArgStr, Text))
      return FailureStatus;
  return Run();
}

} // namespace lstrace::mcp
