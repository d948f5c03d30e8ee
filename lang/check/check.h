// Resolves names and checks types and units.
#ifndef VFR_LANG_CHECK_CHECK_H
#define VFR_LANG_CHECK_CHECK_H

#include "lang/check/typed.h"
#include "lang/syntax/load.h"

// NULL if the session has any diagnostic.
const Program *check_recipe(Session *session, const Syntax *syntax);

#endif
