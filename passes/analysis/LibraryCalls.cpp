#include "analysis/LibraryCalls.h"

#include "analysis/TypeQueries.h"
#include "types/SourceNames.h"

#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace lstrace {

static bool isOneOf(StringRef Name, std::initializer_list<StringRef> Names) {
  return is_contained(Names, Name);
}

static bool isSequenceMember(const Callee &Called) {
  return Called.isStandard() &&
         isOneOf(Called.className(),
                 {"vector", "deque", "list", "basic_string", "array"});
}

static bool isTableMember(const Callee &Called) {
  StringRef Class = Called.className();
  Class.consume_front("unordered_");
  Class.consume_front("multi");
  return Called.isStandard() && isOneOf(Class, {"map", "set"});
}

bool isContainerMember(const Callee &Called) {
  return isSequenceMember(Called) || isTableMember(Called);
}

bool isContainerSupport(const Callee &Called) {
  StringRef Name = Called.Name;
  return Called.isStandard() &&
         (Name.starts_with("_Rb_tree_") || Name.starts_with("__throw_") ||
          isOneOf(Name, {"_Hash_bytes", "__hash_memory", "__next_prime",
                         "to_string"}) ||
          isOneOf(Called.className(),
                  {"basic_string", "allocator", "_Alloc_hider", "_Rep",
                   "_Prime_rehash_policy", "_List_node_base", "logic_error",
                   "length_error", "out_of_range", "bad_array_new_length"}));
}

bool keepsToItsArguments(const Callee &Called) {
  return isContainerMember(Called) ||
         (Called.isStandard() &&
          (Called.Name == "to_string" || Called.Name.starts_with("__throw_") ||
           isOneOf(Called.className(), {"basic_string_view", "allocator",
                                        "queue", "stack", "priority_queue"})));
}

bool adoptsPointer(const Callee &Called) {
  return Called.isStandard() &&
         (Called.IsConstructor || Called.Name == "reset") &&
         isOneOf(Called.className(),
                 {"unique_ptr", "shared_ptr", "__shared_ptr"});
}

std::optional<unsigned> constructedArgument(const Callee &Called) {
  if (Called.isStandard() &&
      isOneOf(Called.Name, {"construct", "construct_at"}))
    return Called.Name == "construct";
  return std::nullopt;
}

static bool isAssignment(StringRef Name) {
  return Name.consume_front("operator") &&
         isOneOf(Name, {"=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=",
                        "<<=", ">>=", "++", "--"});
}

ObjectEffect effectOnObject(const Callee &Called) {
  StringRef Name = Called.Name;
  if (Called.IsConstructor || isAssignment(Name))
    return ObjectEffect::Sets;
  if (!Called.isStandard() || !Called.HasThis)
    return ObjectEffect::Unknown;
  bool IsTable = isTableMember(Called);
  if (IsTable && Name == "operator[]")
    return ObjectEffect::MayResize;
  if (isOneOf(Name, {"operator[]", "at", "front", "back", "begin", "end",
                     "rbegin", "rend", "data", "size", "empty"}) &&
      isSequenceMember(Called))
    return ObjectEffect::OnlyFinds;
  // These may run the program's comparisons.
  if (isOneOf(Name,
              {"at", "find", "lower_bound", "upper_bound", "equal_range",
               "begin", "end", "rbegin", "rend", "front", "back", "top",
               "value", "operator*", "operator->", "reserve", "shrink_to_fit"}))
    return ObjectEffect::Keeps;
  if (isOneOf(Name, {"push_back", "emplace_back", "pop_back", "push_front",
                     "emplace_front", "pop_front", "push", "pop"}))
    return ObjectEffect::Sets;
  if (isContainerMember(Called) &&
      isOneOf(Name,
              {"insert", "emplace", "try_emplace", "erase", "clear", "append"}))
    return ObjectEffect::MayResize;
  return ObjectEffect::Unknown;
}

bool givesRange(const Callee &Called) {
  if (Called.HasThis)
    return (!Called.IsConst || Called.className().equals_insensitive("span")) &&
           isOneOf(Called.Name, {"begin", "rbegin", "data"});
  return Called.isStandard() &&
         isOneOf(Called.Name, {"begin", "data", "back_inserter",
                               "front_inserter", "inserter"});
}

bool fillsFirstArgument(const Callee &Called) {
  StringRef Name = Called.Name;
  if (Called.isStandard())
    return Called.IsConstructor || isAssignment(Name) ||
           Name.starts_with("push") || Name.starts_with("emplace") ||
           isOneOf(Name, {"append", "assign", "insert", "insert_or_assign",
                          "replace", "store", "swap", "try_emplace"});
  // _FORTIFY_SOURCE renames them.
  Name.consume_front("__");
  Name.consume_back("_chk");
  return Called.Scope.empty() &&
         isOneOf(Name, {"memcpy", "memmove", "mempcpy", "snprintf", "sprintf",
                        "stpcpy", "stpncpy", "strcat", "strcpy", "strlcat",
                        "strlcpy", "strncat", "strncpy"});
}

bool copiesArguments(const Callee &Called) {
  StringRef Name = Called.Name;
  if (!Called.isStandard())
    return fillsFirstArgument(Called) || isOneOf(Name, {"strdup", "strndup"});
  return fillsFirstArgument(Called) || Name.starts_with("make_") ||
         Name.contains("basic_string_view") ||
         isOneOf(Name, {"c_str", "data", "format", "forward", "move",
                        "operator+", "str", "substr", "to_string"});
}

bool addsKey(const Callee &Called) {
  return isTableMember(Called) &&
         isOneOf(Called.Name, {"operator[]", "emplace", "try_emplace",
                               "insert_or_assign", "insert"});
}

bool isOpaqueHandle(const DIType *Type) {
  for (const DIType *Each = Type; Each != stripped(Type);
       Each = cast<DIDerivedType>(Each)->getBaseType())
    if (StringRef Name = Each->getName();
        (Name.starts_with("pthread_") && Name != "pthread_t") ||
        isOneOf(Name, {"sem_t", "mtx_t", "cnd_t", "FILE", "jmp_buf",
                       "sigjmp_buf", "ucontext_t", "va_list"}))
      return true;
  if (!isRecord(Type))
    return false;
  std::string Class = templateName(*stripped(Type));
  StringRef Name = Class;
  if (!Name.consume_front("std::"))
    return isOneOf(
        Name, {"__va_list", "__va_list_tag", "__jmp_buf_tag", "ucontext_t"});
  return Name.ends_with("mutex") || Name.ends_with("stream") ||
         Name.ends_with("buf") || Name.starts_with("condition_variable") ||
         isOneOf(Name, {"__va_list", "once_flag", "counting_semaphore", "latch",
                        "barrier"});
}

bool isAtomicFunction(const Callee &Called) {
  if (!Called.isStandard() || Called.IsConstructor || Called.IsDestructor)
    return false;
  return Called.HasThis ? Called.className().ltrim('_').starts_with("atomic")
                        : Called.Name.starts_with("atomic_");
}

std::optional<AtomicWrite> atomicWriteOf(const Callee &Called,
                                         const CallBase &Call) {
  using Update = AtomicRMWInst;
  StringRef Name = Called.Name;
  Name.consume_front("atomic_");
  Name.consume_front("flag_");
  Name.consume_back("_explicit");
  if (isOneOf(Name, {"store", "exchange", "operator=", "init"}))
    return AtomicWrite();
  if (Name.starts_with("compare_exchange"))
    return AtomicWrite{.Operand = 2, .IsConditional = true};
  if (isOneOf(Name, {"test_and_set", "clear"}))
    return AtomicWrite{.Operand = 0, .Constant = Name != "clear"};
  // A postfix operator has a second argument.
  if (isOneOf(Name, {"operator++", "operator--"}) && Call.arg_size() == 2)
    return AtomicWrite{Name == "operator++" ? Update::Add : Update::Sub, 0};
  if (isAssignment(Name))
    return AtomicWrite{.ReturnsNew = true};
  Update::BinOp Operation = StringSwitch<Update::BinOp>(Name)
                                .Case("fetch_add", Update::Add)
                                .Case("fetch_sub", Update::Sub)
                                .Case("fetch_and", Update::And)
                                .Case("fetch_or", Update::Or)
                                .Case("fetch_xor", Update::Xor)
                                .Default(Update::BAD_BINOP);
  if (Operation == Update::BAD_BINOP)
    return std::nullopt;
  return AtomicWrite{Operation};
}

} // namespace lstrace
