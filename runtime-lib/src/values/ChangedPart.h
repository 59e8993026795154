// A call has changed an object that it was handed. The trace has not seen the
// rest of that object, nor its old bytes, and a reader will show neither: so
// they must stay out of the file.
#ifndef LSTRACE_RUNTIME_VALUES_CHANGEDPART_H
#define LSTRACE_RUNTIME_VALUES_CHANGEDPART_H

#include "values/Changes.h"

namespace lstrace::runtime {

/// Cuts `Object` down to the smallest part that holds every set bit of
/// `Difference`. Unless that part is a scalar, it also leaves only one bit set
/// for each member that has changed. A word of zeros must follow `Difference`.
void narrowToChangedPart(const format::Outline &Shape, ObjectBytes &Object,
                         uint8_t *Difference);

} // namespace lstrace::runtime

#endif
