// lstrace code: each source function with all of its machine code.
#include "cli/Command.h"
#include "codemap/Disassembler.h"
#include "render/Json.h"
#include "render/Text.h"

#include "llvm/Support/Format.h"
#include "llvm/Support/GlobPattern.h"

using namespace llvm;
using namespace lstrace;

static Expected<int> code();
static Command Code("code", "List each function with all its machine code",
                    code);
static cl::opt<std::string> BinaryPath(cl::Positional, cl::Required,
                                       cl::sub(Code), cl::desc("BINARY"));
static cl::opt<std::string> Glob(cl::Positional, cl::init("*"), cl::sub(Code),
                                 cl::desc("[GLOB]"));
static cl::opt<std::string>
    Address("address", cl::sub(Code), cl::value_desc("hex"),
            cl::desc("Only the function that owns this address"));
static cl::opt<bool> Disassemble("disassemble", cl::sub(Code),
                                 cl::desc("Print each part's instructions"));
static JsonFlag AsJson(Code);

/// The instructions of each of a function's parts.
using Listings = std::vector<std::vector<MachineInstruction>>;

static void printText(const MappedFunction &Function, const Listings &Listed) {
  outs() << printable(Function.Signature);
  if (Function.Source.Line)
    outs() << "  " << printable(Function.Source.File) << ':'
           << Function.Source.Line;
  outs() << "  " << Function.Size << " bytes";
  if (Function.TracedSize)
    outs() << ", " << Function.TracedSize << " added by tracing";
  outs() << '\n';
  for (auto [Part, Listing] : zip_equal(Function.Parts, Listed)) {
    outs() << "  " << left_justify(Part.Kind, 15)
           << format_hex(Part.Address, 10) << format_decimal(Part.Size, 8)
           << "  " << printable(Part.Symbol)
           << (Part.IsShared ? "  (shared)\n" : "\n");
    for (const MachineInstruction &Instruction : Listing) {
      outs().indent(17) << format_hex(Instruction.Address, 10) << "  "
                        << Instruction.Text;
      if (!Instruction.Target.empty())
        outs() << " <" << printable(Instruction.Target) << '>';
      outs() << '\n';
    }
  }
}

static void writePart(JsonWriter &Json, const CodePart &Part,
                      ArrayRef<MachineInstruction> Listing) {
  writeAttribute(Json, "symbol", Part.Symbol);
  Json.attribute("kind", Part.Kind);
  Json.attribute("address", Part.Address);
  Json.attribute("size", Part.Size);
  if (Part.IsTraced)
    Json.attribute("traced", true);
  if (Part.IsShared)
    Json.attribute("shared", true);
  if (!Disassemble)
    return;
  Json.attributeArray("instructions", [&] {
    for (const MachineInstruction &Instruction : Listing)
      Json.object([&] {
        Json.attribute("address", Instruction.Address);
        Json.attribute("text", Instruction.Text);
        if (!Instruction.Target.empty())
          writeAttribute(Json, "target", Instruction.Target);
      });
  });
}

static void printJson(const MappedFunction &Function, const Listings &Listed) {
  printJsonLine(outs(), [&](JsonWriter &Json) {
    writeAttribute(Json, "function", Function.Name);
    writeAttribute(Json, "signature", Function.Signature);
    if (Function.Source.Line) {
      writeAttribute(Json, "file", Function.Source.File);
      Json.attribute("line", Function.Source.Line);
    }
    Json.attribute("size", Function.Size);
    Json.attribute("traced_size", Function.TracedSize);
    Json.attributeArray("parts", [&] {
      for (size_t I = 0; I < Listed.size(); ++I)
        Json.object([&] { writePart(Json, Function.Parts[I], Listed[I]); });
    });
  });
}

static Expected<std::vector<MappedFunction>>
choose(ArrayRef<MappedFunction> Functions) {
  Expected<GlobPattern> Pattern = GlobPattern::create(Glob);
  if (!Pattern)
    return Pattern.takeError();
  uint64_t Owned = 0;
  if (StringRef Digits = Address; Address.getNumOccurrences()) {
    Digits.consume_front_insensitive("0x");
    if (Digits.getAsInteger(16, Owned))
      return createStringError("'" + Address +
                               "' is not a hexadecimal address");
  }
  std::vector<MappedFunction> Chosen;
  for (const MappedFunction &Function : Functions)
    if (any_of(Function.Parts, [&](const CodePart &Part) {
          return (Pattern->match(Function.Name) ||
                  Pattern->match(Part.Symbol)) &&
                 (Address.empty() || Owned - Part.Address < Part.Size);
        }))
      Chosen.push_back(Function);
  if (!Chosen.empty())
    return Chosen;
  if (Address.empty())
    return createStringError("no function matches '" + Glob + "'");
  return createStringError("no function owns the address " + Address);
}

static Error printCode() {
  auto File = object::ObjectFile::createObjectFile(BinaryPath);
  if (!File)
    return File.takeError();
  auto *Binary = dyn_cast<object::ELFObjectFileBase>(File->getBinary());
  if (!Binary)
    return createStringError("not an ELF file");
  Expected<std::vector<MappedFunction>> Functions = mapCode(*Binary);
  if (!Functions)
    return Functions.takeError();
  Expected<std::vector<MappedFunction>> Chosen = choose(*Functions);
  if (!Chosen)
    return Chosen.takeError();

  if (Binary->symbols().empty())
    errs() << "lstrace: '" << printable(BinaryPath)
           << "' is stripped, so only its exported code is listed\n";
  Disassembler Decoder(*Binary, *Functions);
  for (const MappedFunction &Function : *Chosen) {
    Listings Listed(Function.Parts.size());
    if (Disassemble)
      for (auto [Part, Listing] : zip_equal(Function.Parts, Listed))
        if (Error Failure = Decoder.decode(Part).moveInto(Listing))
          return Failure;
    (AsJson ? printJson : printText)(Function, Listed);
  }
  return Error::success();
}

static Expected<int> code() {
  if (Error Failure = printCode())
    return createFileError(BinaryPath, std::move(Failure));
  return 0;
}
