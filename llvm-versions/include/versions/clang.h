// One spelling for each part of Clang's C++ API that differs between its releases.
#pragma once

#include <clang/AST/Attr.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/Utils.h>
#include <llvm/Config/llvm-config.h>
#if LLVM_VERSION_MAJOR >= 22
#include <clang/Driver/CreateInvocationFromArgs.h>
#endif

namespace versions {
using namespace clang;

#if LLVM_VERSION_MAJOR < 21
using KernelAttr = OpenCLKernelAttr;
#else
using KernelAttr = DeviceKernelAttr;
#endif

// Prints with the default options.
inline IntrusiveRefCntPtr<DiagnosticsEngine> createDiagnostics([[maybe_unused]] llvm::vfs::FileSystem &files) {
#if LLVM_VERSION_MAJOR < 20
  return CompilerInstance::createDiagnostics(new DiagnosticOptions);
#elif LLVM_VERSION_MAJOR < 21
  return CompilerInstance::createDiagnostics(files, new DiagnosticOptions);
#else
  static DiagnosticOptions defaults;
  return CompilerInstance::createDiagnostics(files, defaults);
#endif
}

inline std::unique_ptr<CompilerInstance> createCompiler(std::shared_ptr<CompilerInvocation> invocation) {
#if LLVM_VERSION_MAJOR < 21
  auto compiler = std::make_unique<CompilerInstance>();
  compiler->setInvocation(std::move(invocation));
  return compiler;
#else
  return std::make_unique<CompilerInstance>(std::move(invocation));
#endif
}

// Gives the compiler its files and its diagnostics.
inline void connect(CompilerInstance &compiler, IntrusiveRefCntPtr<llvm::vfs::FileSystem> files) {
#if LLVM_VERSION_MAJOR < 20
  compiler.createDiagnostics();
  compiler.createFileManager(std::move(files));
#elif LLVM_VERSION_MAJOR < 22
  compiler.createDiagnostics(*files);
  compiler.createFileManager(std::move(files));
#else
  compiler.setVirtualFileSystem(std::move(files));
  compiler.createDiagnostics();
#endif
}
} // namespace versions
