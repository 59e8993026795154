/* Included by lstrace-clang -E, for compiler caches, which see neither the
   plugin nor its lists. The name below holds a hash of those, so the
   preprocessed text changes with them. No file has that name, so a cache cannot
   vouch for its result without preprocessing again. */
#line 1 LSTRACE_FINGERPRINT
#undef LSTRACE_FINGERPRINT
