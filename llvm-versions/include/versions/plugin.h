// The header of the plugin API, which moved in LLVM 22.
#pragma once

#include <llvm/Config/llvm-config.h>
#if LLVM_VERSION_MAJOR < 22
#include <llvm/Passes/PassPlugin.h>
#else
#include <llvm/Plugins/PassPlugin.h>
#endif
