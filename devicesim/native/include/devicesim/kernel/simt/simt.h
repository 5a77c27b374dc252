// All of SIMT that needs no #include.
#pragma once
#include "constants.h"
#include "older_names.h"
