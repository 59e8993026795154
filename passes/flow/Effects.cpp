#include "flow/Effects.h"

#include "flow/UnknownCalls.h"
#include "flow/Writes.h"

#include <unistd.h>

namespace lstrace::effects {

static LibraryCall::Operand limitOf(LibraryCall &C, int Index) {
  return Index == None ? LibraryCall::Operand(NoLimit) : C[Index];
}

Effect returns(std::vector<int> From) {
  return [=](LibraryCall &C) { C.returnsFrom(From); };
}

Effect computes(unsigned Written) {
  return [=](LibraryCall &C) {
    std::vector<int> Numbers, Pointers;
    for (unsigned Index = 0; Index < C.Call.arg_size(); ++Index)
      (C[Index]->getType()->isPointerTy() ? Pointers : Numbers)
          .push_back(Index);
    C.returnsFrom(Numbers);
    for (int Index : Pointers)
      emitLabelStore(C.After, C[Index], 8 * (Written ? Written : C.width(0)),
                     emitLabel(C.After, C.Values.of(&C.Call), 0));
  };
}

Effect writes(std::vector<int> Objects) {
  return [=](LibraryCall &C) {
    for (int Index : Objects)
      voidArgument(C.After, C.Call, Index, C.origin());
  };
}

Effect allocates(int Size, int Times) {
  return [=](LibraryCall &C) {
    C.after(FLOW_HOOK(allocated),
            {C[Result], Times == None ? C[Size] : C.times(C[Size], C[Times])});
  };
}

Effect reallocates(int Times) {
  return [=](LibraryCall &C) {
    C.after(FLOW_HOOK(reallocated),
            {C[Result], C[0], Times == None ? C[1] : C.times(C[1], C[Times])});
  };
}

Effect readsInto(int To, int Limit, int ItemSize) {
  return [=](LibraryCall &C) {
    Value *Count = C.least(C[Result], C[Limit]);
    C.after(FLOW_HOOK(input),
            {C.origin(), C[To],
             C.times(Count, ItemSize == None ? LibraryCall::Operand(C.Unit)
                                             : C[ItemSize])});
  };
}

Effect readsTextInto(int To) {
  return [=](LibraryCall &C) {
    C.after(FLOW_HOOK(input_text), {C.origin(), C[To], C.Unit});
  };
}

Effect copies(int To, int From, int Length) {
  return [=](LibraryCall &C) {
    Value *Size = C.characters(Length);
    labelCopy(C.After, C.Values, C[To],
              From == None ? C.After.getInt8(0) : C[From], Size);
    C.after(FLOW_HOOK(context), {C[To], Size});
  };
}

Effect copiesText(int To, int From, TextCopy Kind, int Limit) {
  return [=](LibraryCall &C) {
    C.after(FLOW_HOOK(copy_text),
            {C[To], C[From], C.label(From), limitOf(C, Limit), Kind, C.Unit});
  };
}

Effect copiesWithin(TextCopy Kind) {
  return [=](LibraryCall &C) {
    C.after(FLOW_HOOK(copy_text),
            {C[0], C[1], C.label(1), C.plus(C[2], -1), Kind, C.Unit});
  };
}

Effect measures(int Limit) {
  return [=](LibraryCall &C) {
    C.returns(FLOW_HOOK(length),
              {C[0], C.label(0), C[Result], limitOf(C, Limit), C.Unit});
  };
}

Effect searches(Search Kind, int Sought, int Limit) {
  return [=](LibraryCall &C) {
    C.returns(FLOW_HOOK(search),
              {C[0], C.label(0), limitOf(C, Limit),
               Sought == None ? LibraryCall::Operand(format::ConstantLabel)
                              : C.label(Sought),
               C[Result], Kind, C.Unit});
  };
}

Effect compares(Search Kind, int Limit, bool IgnoresCase) {
  return [=](LibraryCall &C) {
    C.returns(FLOW_HOOK(compare),
              {C[0], C.label(0), C[1], C.label(1), limitOf(C, Limit), Kind,
               IgnoresCase, C.Unit});
  };
}

Effect parses(int End, int Base, bool HasBase) {
  return [=](LibraryCall &C) {
    using Operand = LibraryCall::Operand;
    C.returnsLabel(C.after(FLOW_HOOK(parse),
                           {C[0], C.label(0), End == None ? Operand(0) : C[End],
                            HasBase ? C[Base] : Operand(Base), C.Unit}));
  };
}

void sorts(LibraryCall &C, Value *Size, LibraryCall::Operand ElementSize) {
  Value *Before = C.before(FLOW_HOOK(sorting), {C.origin(), C[0], Size});
  C.after(FLOW_HOOK(sorted), {Before, C[0], Size, ElementSize});
}

Effect sortsRange(unsigned ElementSize) {
  return [=](LibraryCall &C) {
    sorts(C, C.Before.CreatePtrDiff(C.Before.getInt8Ty(), C[1], C[0]),
          ElementSize);
  };
}

Effect formats(int Limit) {
  return [=](LibraryCall &C) {
    C.afterFormat(FLOW_HOOK(format),
                  {C.origin(), C[0], limitOf(C, Limit), C[Result], C.Unit});
  };
}

Effect scans(int From) {
  return [=](LibraryCall &C) {
    C.afterFormat(FLOW_HOOK(scan),
                  {C.origin(), From == None ? LibraryCall::Operand(0) : C[From],
                   C[Result], C.Unit});
  };
}

LibraryCall::Operand toStdout(LibraryCall &) { return STDOUT_FILENO; }
LibraryCall::Operand toDescriptor(LibraryCall &C) { return C[0]; }
LibraryCall::Operand toStreambuf(LibraryCall &C) {
  return C.after(FLOW_HOOK(stream_descriptor), {C[0]}, Reads::Anything);
}
Target toFile(int File) {
  return [=](LibraryCall &C) -> LibraryCall::Operand {
    return C.after(FLOW_HOOK(file_descriptor), {C[File]});
  };
}

Effect printsFormat(const Target &To) {
  return [=](LibraryCall &C) {
    C.afterFormat(FLOW_HOOK(print), {C.origin(), To(C), C[Result], C.Unit});
  };
}

Effect printsBytes(const Target &To, int From, int ItemSize) {
  return [=](LibraryCall &C) {
    C.after(FLOW_HOOK(output),
            {To(C), C[From], C.label(From),
             ItemSize == None ? C[Result] : C.times(C[Result], C[ItemSize]),
             C.Unit});
  };
}

Effect printsText(const Target &To, bool AddsNewline) {
  return [=](LibraryCall &C) {
    C.after(FLOW_HOOK(output_text),
            {To(C), C[0], C.label(0), C[Result], AddsNewline, C.Unit});
  };
}

Effect printsCharacter(const Target &To, int Character) {
  return [=](LibraryCall &C) {
    C.after(FLOW_HOOK(output_character),
            {To(C), C[Character], C.label(Character), C[Result], C.Unit});
  };
}

Effect extractsText(bool IsString) {
  return [=](LibraryCall &C) {
    Value *Area = C.before(FLOW_HOOK(get_area), {C[0]}, Reads::Anything);
    Value *Start = C.before(FLOW_HOOK(reading), {Area}, Reads::Anything);
    // A string is its pointer, its length, and room for a short text.
    if (IsString)
      C.after(FLOW_HOOK(input), {C.origin(), C[1], 2 * sizeof(size_t)});
    C.after(
        FLOW_HOOK(read_text),
        {C.origin(), IsString ? C.field(C[1]) : C[1],
         IsString ? C.field(C[1], sizeof(char *)) : LibraryCall::Operand(-1),
         Area, Start},
        Reads::Anything);
    C.returnsFrom(0);
  };
}

Effect extractsNumber(unsigned GetAreaOffset) {
  return [=](LibraryCall &C) {
    int Last = C.Call.arg_size() - 1;
    Value *Buffer = C[1];
    // On AArch64, the iterator is one array or number.
    if (Buffer->getType()->isArrayTy())
      Buffer = C.Before.CreateExtractValue(Buffer, 0);
    Value *Area = C.Before.CreatePtrAdd(
        C.Before.CreateBitOrPointerCast(Buffer, C.Before.getPtrTy()),
        C.Before.getInt64(GetAreaOffset));
    Value *Start = C.before(FLOW_HOOK(reading), {Area}, Reads::Anything);
    C.after(FLOW_HOOK(read_number),
            {C.origin(), C[Last], C.Call.getParamDereferenceableBytes(Last),
             Area, Start},
            Reads::Anything);
  };
}

Value *endOfChars(LibraryCall &C) {
  return C.After.CreateExtractValue(&C.Call, 0);
}

Value *libcxxText(LibraryCall &C, int String) {
  return C.after(FLOW_HOOK(libcxx_text), {C[String]});
}

Effect keepsMessage(const std::function<Value *(LibraryCall &)> &Text) {
  return [=](LibraryCall &C) {
    C.after(FLOW_HOOK(copy_text),
            {C.field(C[0], sizeof(void *)), Text(C), C.label(1), NoLimit,
             TextCopy::Terminates, 1});
  };
}

} // namespace lstrace::effects
