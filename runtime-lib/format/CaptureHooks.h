// The hooks that copy a value from memory, and those that the compiled capture
// routines of TypeLayout.h call for what all types have in common.
#ifndef LSTRACE_FORMAT_CAPTUREHOOKS_H
#define LSTRACE_FORMAT_CAPTUREHOOKS_H

#include "format/Hooks.h"
#include "format/TypeLayout.h"

namespace lstrace::format {

#pragma GCC visibility push(default)
extern "C" {

/// `capture` takes memory that is surely readable. `Layout` may be null. Each
/// returns the position of a record that holds the whole capture, or else 0.
Token LSTRACE_HOOK(capture)(const void *Object, uint64_t Size,
                            const TypeLayout *Layout);
Token LSTRACE_HOOK(capture_unsure)(const void *Object, uint64_t Size,
                                   const TypeLayout *Layout);
/// For a value that nothing has written since the capture that gave `Earlier`.
void LSTRACE_HOOK(capture_again)(const void *Object, uint64_t Size,
                                 const TypeLayout *Layout, Token Earlier);
/// The bytes of a text that libc has just written, with its NUL; 0 for null.
uint64_t LSTRACE_HOOK(text_size)(const char *Text);

/// `Shown` is a mask, as in TypeLayout. Null keeps every bit.
PackCursor LSTRACE_HOOK(pack_bytes)(PackState *Out, PackCursor At,
                                    const uint8_t *Data, uintptr_t Address,
                                    uint64_t Size, const uint8_t *Shown);
PackCursor LSTRACE_HOOK(pack_hidden)(PackState *Out, PackCursor At,
                                     uint64_t Size);
PackCursor LSTRACE_HOOK(pack_container)(PackState *Out, PackCursor At,
                                        const uint8_t *Data, uintptr_t Address,
                                        const ContainerLayout *Layout);
/// Ends a container of `Count` elements, whose own object has `OwnSize` bytes.
PackCursor LSTRACE_HOOK(pack_close)(PackState *Out, PackCursor At,
                                    uint64_t Count, uint64_t OwnSize);
/// A number for a formula. If it cannot be read, the container is unsound.
uint64_t LSTRACE_HOOK(pack_load)(PackState *Out, uintptr_t Address,
                                 uint64_t Size);
/// The test that PartKind::VirtualBase describes.
uint32_t LSTRACE_HOOK(is_base_in_place)(uintptr_t Vtable, uint64_t Entry,
                                        int64_t Distance);
/// Abandons a routine whose object has changed under it. The runtime then runs
/// the routine again, on a copy of the object.
void LSTRACE_HOOK(pack_anew)();
}
#pragma GCC visibility pop

} // namespace lstrace::format

#endif
