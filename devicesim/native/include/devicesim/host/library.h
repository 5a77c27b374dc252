// The host side of the toolkit's library: how much scratch each routine asks for, and its tiling.
#pragma once
#include "../isa/host_queries.h"
#include "library/matmul.h"
#include "library/norms.h"
#include "library/others.h"
#include "library/softmax.h"
#include "secure.h"  // as the toolkit's tiling_api.h does
