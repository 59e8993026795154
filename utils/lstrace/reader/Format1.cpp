#include "reader/Format1.h"

#include "format/TableCodec.h"

namespace lstrace {
namespace {

/// In format 1 a struct is just its fields.
struct UnsizedStructs {
  std::vector<format::StringId> &PathTexts;

  bool take(std::string_view &In, auto &...Fields) const {
    return (format::decode(In, Fields, *this) && ...);
  }

  bool operator()(std::string_view &In, format::Member &M) const {
    return take(In, M.Name, M.Type, M.BitOffset, M.BitSize);
  }
  bool operator()(std::string_view &In, format::Enumerator &E) const {
    return take(In, E.Name, E.Value);
  }
  bool operator()(std::string_view &In, format::Type &T) const {
    return take(In, T.Kind, T.Name, T.Size, T.Element, T.Count, T.Offset,
                T.Extent.Kind, T.Extent.Pointer, T.Extent.Length,
                T.Extent.ElementSize, T.Members, T.Enumerators);
  }
  bool operator()(std::string_view &In, format::Function &F) const {
    return take(In, F.Name, F.LinkageName, F.Container, F.File, F.Line,
                F.IsCoroutine);
  }
  bool operator()(std::string_view &In, format::Variable &V) const {
    return take(In, V.Name, V.Type, V.IsParameter, V.IsIndirect, V.Line);
  }
  bool operator()(std::string_view &In, format::Site &S) const {
    return take(In, S.Kind, S.Flags, S.Function, S.File, S.Line, S.Variable,
                PathTexts.emplace_back(), S.Type, S.Detail);
  }
  bool operator()(std::string_view &In, format::Field &F) const {
    return take(In, F.Encoding, F.Value);
  }
  bool operator()(std::string_view &In, format::RunEvent &E) const {
    return take(In, E.Site, E.Flags, E.Fields);
  }
  bool operator()(std::string_view &In, format::Run &R) const {
    return take(In, R.Size, R.Events);
  }
};

} // namespace

bool decodeFormat1(std::string_view Body, format::Symbols &Symbols,
                   std::vector<format::Run> &Runs,
                   std::vector<format::StringId> &PathTexts) {
  return UnsizedStructs{PathTexts}.take(
      Body, Symbols.Directory, Symbols.Strings, Symbols.Types,
      Symbols.Functions, Symbols.Variables, Symbols.Sites, Runs);
}

} // namespace lstrace
