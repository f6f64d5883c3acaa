//! Line tables.

use std::ptr;

use inkwell::llvm_sys::LLVMModuleFlagBehavior::LLVMModuleFlagBehaviorWarning;
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::debuginfo::*;
use inkwell::llvm_sys::prelude::*;

use super::{Function, Ir};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct File(LLVMMetadataRef);

#[derive(Clone, Copy)]
pub struct Subprogram(LLVMMetadataRef, File);

#[derive(Clone, Copy)]
pub struct Location(LLVMMetadataRef);

/// Finishes the debug information when it is dropped.
pub struct DebugBuilder<'a> {
    ir: &'a Ir<'a>,
    builder: LLVMDIBuilderRef,
}

impl<'a> DebugBuilder<'a> {
    /// Adds a compile unit for the file at `path`.
    pub fn new(ir: &'a Ir<'a>, path: &str) -> Self {
        const VERSION_FLAG: &str = "Debug Info Version";
        let (empty, language) = (c"".as_ptr(), LLVMDWARFSourceLanguage::LLVMDWARFSourceLanguageOpenCL);
        let kind = LLVMDWARFEmissionKind::LLVMDWARFEmissionKindLineTablesOnly;
        // SAFETY: the module is live, and each string comes with its length.
        unsafe {
            let (flag, version) = (VERSION_FLAG.as_ptr().cast(), ir.number(LLVMDebugMetadataVersion()));
            LLVMAddModuleFlag(ir.module, LLVMModuleFlagBehaviorWarning, flag, VERSION_FLAG.len(), version.0);
            let this = Self { ir, builder: LLVMCreateDIBuilder(ir.module) };
            let (builder, file) = (this.builder, this.file(path).0);
            #[rustfmt::skip]
            LLVMDIBuilderCreateCompileUnit(
                builder, language, file, empty, 0, 0, empty, 0, 0, empty, 0, kind, 0, 0, 0, empty, 0, empty, 0,
            );
            this
        }
    }

    pub fn file(&self, path: &str) -> File {
        // SAFETY: the builder is live, and each string comes with its length.
        File(unsafe {
            LLVMDIBuilderCreateFile(self.builder, path.as_ptr().cast(), path.len(), c"".as_ptr(), 0)
        })
    }

    pub fn subprogram(&self, name: &str, file: File, line: u32) -> Subprogram {
        let (builder, text, empty) = (self.builder, name.as_ptr().cast(), c"".as_ptr());
        // SAFETY: the builder and the file are live, and each string and list comes with its length.
        let subprogram = unsafe {
            let ty = LLVMDIBuilderCreateSubroutineType(builder, file.0, ptr::null_mut(), 0, LLVMDIFlagZero);
            #[rustfmt::skip]
            let subprogram = LLVMDIBuilderCreateFunction(
                builder, file.0, text, name.len(), empty, 0, file.0, line, ty, 0, 1, line, LLVMDIFlagZero, 0,
            );
            subprogram
        };
        Subprogram(subprogram, file)
    }

    /// `file` is that of the subprogram unless it is given.
    pub fn location(
        &self,
        subprogram: Subprogram,
        file: Option<File>,
        [line, column]: [u32; 2],
        inlined_at: Option<Location>,
    ) -> Location {
        let inlined_at = inlined_at.map_or(ptr::null_mut(), |location| location.0);
        // SAFETY: all handles are live, and their types say that they are of the right kinds.
        Location(unsafe {
            let scope = match file.filter(|&file| file != subprogram.1) {
                Some(file) => LLVMDIBuilderCreateLexicalBlockFile(self.builder, subprogram.0, file.0, 0),
                None => subprogram.0,
            };
            LLVMDIBuilderCreateDebugLocation(self.ir.context, line, column, scope, inlined_at)
        })
    }
}

impl Drop for DebugBuilder<'_> {
    fn drop(&mut self) {
        // SAFETY: `new` made the builder, and nothing else owns it.
        unsafe {
            LLVMDIBuilderFinalize(self.builder);
            LLVMDisposeDIBuilder(self.builder);
        }
    }
}

impl Function {
    pub fn set_subprogram(self, subprogram: Subprogram) {
        // SAFETY: both handles are live.
        unsafe { LLVMSetSubprogram(self.0.0, subprogram.0) }
    }
}

impl Ir<'_> {
    /// Sets the location of the instructions that are built next.
    pub fn set_location(&self, location: Option<Location>) {
        // SAFETY: the builder and the location are live.
        unsafe {
            LLVMSetCurrentDebugLocation2(
                self.builder,
                location.map_or(ptr::null_mut(), |location| location.0),
            )
        }
    }
}
