#include "Contract.h"

#include "format/Switches.h"

#include <stddef.h>

using namespace lstrace::format;

namespace lstrace::runtime {

static_assert(sizeof(FileHeader) <= DescriptorOffset &&
              DescriptorOffset + sizeof(Descriptor) <= HeaderSize);

#define CONSTANT(Name, Value) {Name, uint32_t(Value), 0}
#define FIELD(Name, Type, Field)                                               \
  {Name "." #Field, offsetof(Type, Field), sizeof(Type::Field)}

constinit const Descriptor TheDescriptor = {
    DescriptorMagic,
    ContractVersion,
    {
        CONSTANT("Header.size", HeaderSize),
        FIELD("Header", FileHeader, Process),
        FIELD("Header", FileHeader, End),

        CONSTANT("Block.alignment", BlockAlignment),
        FIELD("Block", BlockHeader, Kind),
        FIELD("Block", BlockHeader, Size),
        CONSTANT("Kind.Chunk", BlockKind::Chunk),
        CONSTANT("Kind.Spilled", BlockKind::Spilled),
        CONSTANT("Kind.Table", BlockKind::Table),
        CONSTANT("Kind.Switches", BlockKind::Switches),
        CONSTANT("Kind.Rules", BlockKind::Rules),

        FIELD("Chunk", ChunkHeader, Base),
        FIELD("Chunk", ChunkHeader, Used),

        CONSTANT("Switches.size", sizeof(SwitchesHeader)),
        FIELD("Switches", SwitchesHeader, Count),
        CONSTANT("Switch.size", sizeof(Switch)),
        FIELD("Switch", Switch, Diverted),
        FIELD("Switch", Switch, IsOn),
        FIELD("Switch", Switch, Version),
        FIELD("Switch", Switch, Entered),
        FIELD("Switch", Switch, Name),
        FIELD("Switch", Switch, LinkageName),
        FIELD("Switch", Switch, Hosts),
        FIELD("Switch", Switch, HostCount),

        CONSTANT("Rules.size", sizeof(RulesHeader)),
        CONSTANT("Rules.capacity", RuleCapacity),
        FIELD("Rules", RulesHeader, Count),
        FIELD("Rules", RulesHeader, Requests),
        CONSTANT("Rule.size", sizeof(Rule)),
        FIELD("Rule", Rule, Request),
        FIELD("Rule", Rule, Glob),
    }};

} // namespace lstrace::runtime
