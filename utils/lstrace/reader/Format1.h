// Reads a table of trace format 1 into today's structs.
#ifndef LSTRACE_READER_FORMAT1_H
#define LSTRACE_READER_FORMAT1_H

#include "format/Table.h"

#include <string_view>

namespace lstrace {

/// `Body` follows the checksum. It checks neither indices nor enums. Each
/// site's path is text.
bool decodeFormat1(std::string_view Body, format::Symbols &Symbols,
                   std::vector<format::Run> &Runs,
                   std::vector<format::StringId> &PathTexts);

} // namespace lstrace

#endif
