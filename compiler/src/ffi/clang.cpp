// Runs Clang on one source, with a file system that Rust provides.

#include <clang/AST/Attr.h>
#include <clang/AST/Mangle.h>
#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Frontend/Utils.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/IR/Module.h>
#include <versions/clang.h>

using namespace clang;
using llvm::ErrorOr, llvm::Twine;
namespace vfs = llvm::vfs;

// These three are as in clang.rs.
struct Bytes {
  const char *start;
  size_t size;
};

struct Node {
  // If it is not 0, nothing else is set.
  int error;
  bool isFolder;
  uint64_t device, inode;
  Bytes contents;
};

struct Job {
  const Bytes *arguments;
  size_t argumentCount;
  Bytes prelude, workingFolder;
  void *files;
  Node (*find)(void *files, Bytes path);
  bool readsClock;
};

namespace {

StringRef text(Bytes bytes) { return {bytes.start, bytes.size}; }

class OpenFile final : public vfs::File {
  vfs::Status state;
  StringRef contents;

public:
  OpenFile(vfs::Status state, StringRef contents) : state(std::move(state)), contents(contents) {}
  ErrorOr<vfs::Status> status() override { return state; }
  std::error_code close() override { return {}; }
  ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const Twine &name, int64_t, bool, bool) override {
    return llvm::MemoryBuffer::getMemBufferCopy(contents, name);
  }
};

class Files final : public vfs::FileSystem {
  Job &job;

  ErrorOr<vfs::Status> find(const std::string &path, StringRef &contents) {
    Node node = job.find(job.files, {path.data(), path.size()});
    if (node.error)
      return std::error_code(node.error, std::generic_category());
    contents = text(node.contents);
    using llvm::sys::fs::file_type;
    return vfs::Status(path, {node.device, node.inode}, {}, 0, 0, contents.size(),
                       node.isFolder ? file_type::directory_file : file_type::regular_file, llvm::sys::fs::all_read);
  }

public:
  explicit Files(Job &job) : job(job) {}
  ErrorOr<vfs::Status> status(const Twine &path) override {
    StringRef contents;
    return find(path.str(), contents);
  }
  ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const Twine &path) override {
    StringRef contents;
    ErrorOr<vfs::Status> found = find(path.str(), contents);
    if (!found)
      return found.getError();
    return std::make_unique<OpenFile>(*found, contents);
  }
  vfs::directory_iterator dir_begin(const Twine &, std::error_code &) override { return {}; }
  ErrorOr<std::string> getCurrentWorkingDirectory() const override { return text(job.workingFolder).str(); }
  std::error_code setCurrentWorkingDirectory(const Twine &) override {
    return std::make_error_code(std::errc::operation_not_permitted);
  }
};

struct ClockWatch final : PPCallbacks {
  bool &readsClock;
  explicit ClockWatch(bool &readsClock) : readsClock(readsClock) {}
  void MacroExpands(const Token &name, const MacroDefinition &, SourceRange, const MacroArgs *) override {
    StringRef spelling = name.getIdentifierInfo()->getName();
    readsClock |= spelling == "__DATE__" || spelling == "__TIME__" || spelling == "__TIMESTAMP__";
  }
};

// In C99 an `inline` function needs a second definition wherever it is not inlined, which hardly a kernel has. Clang
// leaves it out at -O0 or if it is `noinline`, but never if it is weak. It is made internal afterwards.
struct InlineKeeper final : ASTConsumer {
  std::vector<std::string> &names;
  explicit InlineKeeper(std::vector<std::string> &names) : names(names) {}
  // Nothing in the source need refer to a kernel, so an `inline` one would not be emitted at all.
  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (Decl *declaration : group)
      if (auto *function = dyn_cast<FunctionDecl>(declaration); function && function->hasAttr<versions::KernelAttr>())
        for (FunctionDecl *each : function->redecls())
          each->setInlineSpecified(false);
    return true;
  }
  void HandleTranslationUnit(ASTContext &context) override {
    if (context.getDiagnostics().hasErrorOccurred())
      return;
    ASTNameGenerator symbols(context);
    for (Decl *declaration : context.getTranslationUnitDecl()->decls()) {
      auto *function = dyn_cast<FunctionDecl>(declaration);
      if (function && function->doesThisDeclarationHaveABody() &&
          context.GetGVALinkageForFunction(function) == GVA_AvailableExternally) {
        function->addAttr(WeakAttr::CreateImplicit(context));
        names.push_back(symbols.getName(function));
      }
    }
  }
};

// Clang's own headers are no files, so a rule for make must not name them.
struct RuleWriter final : DependencyFileGenerator {
  std::string ownFolder;
  RuleWriter(const DependencyOutputOptions &options, std::string ownFolder)
      : DependencyFileGenerator(options), ownFolder(std::move(ownFolder)) {}
  void maybeAddDependency(StringRef path, bool fromModule, bool isSystem, bool isModuleFile, bool isMissing) override {
    if (!path.starts_with(ownFolder))
      DependencyFileGenerator::maybeAddDependency(path, fromModule, isSystem, isModuleFile, isMissing);
  }
};

struct Action final : EmitLLVMOnlyAction {
  Job &job;
  std::vector<std::string> inlineFunctions;
  Action(llvm::LLVMContext *context, Job &job) : EmitLLVMOnlyAction(context), job(job) {}

  // The prelude goes between Clang's own macros and those of the command line. So a `-D` cannot break the prelude,
  // and overrides a macro of it without a warning.
  bool BeginSourceFileAction(CompilerInstance &clang) override {
    Preprocessor &preprocessor = clang.getPreprocessor();
    std::string prelude = text(job.prelude).str(), predefines = preprocessor.getPredefines();
    for (const auto &[definition, _] : clang.getPreprocessorOpts().Macros) {
      StringRef name = StringRef(definition).take_until([](char next) { return next == '=' || next == '('; });
      if (isValidAsciiIdentifier(name))
        prelude += "#undef " + name.str() + "\n";
    }
    predefines.insert(std::min(predefines.find("# 1 \"<command line>\""), predefines.size()), prelude);
    preprocessor.setPredefines(std::move(predefines));
    preprocessor.addPPCallbacks(std::make_unique<ClockWatch>(job.readsClock));
    return EmitLLVMOnlyAction::BeginSourceFileAction(clang);
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &clang, StringRef file) override {
    std::vector<std::unique_ptr<ASTConsumer>> consumers;
    consumers.push_back(std::make_unique<InlineKeeper>(inlineFunctions));
    consumers.push_back(EmitLLVMOnlyAction::CreateASTConsumer(clang, file));
    return consumers.back() ? std::make_unique<MultiplexConsumer>(std::move(consumers)) : nullptr;
  }
};

std::shared_ptr<CompilerInvocation> readArguments(const Job &job) {
  std::vector<std::string> words;
  for (Bytes word : ArrayRef(job.arguments, job.argumentCount))
    words.push_back(text(word).str());
  std::vector<const char *> arguments;
  for (const std::string &word : words)
    arguments.push_back(word.c_str());
  // Clang's driver would look for configuration files and other toolchains.
  auto nothing = llvm::makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
  nothing->setCurrentWorkingDirectory(text(job.workingFolder));
  CreateInvocationOptions options;
  options.VFS = nothing;
  options.Diags = versions::createDiagnostics(*nothing);
  std::shared_ptr<CompilerInvocation> invocation = createInvocation(arguments, options);
  return options.Diags->hasErrorOccurred() ? nullptr : invocation;
}

} // namespace

// Null if Clang has printed an error.
extern "C" llvm::Module *ncpuCompileOpenClC(llvm::LLVMContext *context, Job *job) {
  std::shared_ptr<CompilerInvocation> invocation = readArguments(*job);
  if (!invocation)
    return nullptr;
  // This process goes on to other work.
  invocation->getFrontendOpts().DisableFree = false;
  invocation->getCodeGenOpts().DisableFree = false;
  // Clang's optimizer knows nothing of other work-items.
  invocation->getCodeGenOpts().DisableLLVMPasses = true;

  std::unique_ptr<CompilerInstance> clang = versions::createCompiler(invocation);
  if (DependencyOutputOptions &rule = invocation->getDependencyOutputOpts(); !rule.OutputFile.empty()) {
    clang->addDependencyCollector(std::make_shared<RuleWriter>(rule, invocation->getHeaderSearchOpts().ResourceDir));
    rule.OutputFile.clear();
  }
  if (invocation->getCodeGenOpts().TimePasses)
    clang->createFrontendTimer();
  versions::connect(*clang, llvm::makeIntrusiveRefCnt<Files>(*job));
  Action action(context, *job);
  if (!clang->ExecuteAction(action))
    return nullptr;
  std::unique_ptr<llvm::Module> module = action.takeModule();
  for (const std::string &name : action.inlineFunctions)
    if (llvm::Function *function = module ? module->getFunction(name) : nullptr;
        function && !function->isDeclaration() && function->getCallingConv() != llvm::CallingConv::SPIR_KERNEL)
      function->setLinkage(llvm::GlobalValue::InternalLinkage);
  return module.release();
}
