//! Instances of a program's variables, and kernels that are bound to one.
//!
//! Each variable has a *home* in the object that defines it. A kernel that is not bound uses the homes. The first
//! instance to need a variable takes its home too, because some code can use nothing else: that of descriptor
//! versions 1 and 2, and virtual functions. Any other instance gets a copy, if the code allows one.

use std::collections::{BTreeMap, HashMap};
use std::ffi::{CStr, c_void};
use std::ptr;
use std::sync::{Arc, Weak};

use crate::abi::kernel_flag::{MAY_WAIT, USES_VARIABLES};
use crate::abi::{DescriptorV2, DescriptorV3, DescriptorV4, DeviceGlobal, Variable};
use crate::error::{Result, error};
use crate::fork::{Lazy, Lock};
use crate::kernel::{Kernel, array};
use crate::memory::Block;
use crate::program::{HeldKernel, Program};
use crate::queue::pending;
use crate::transfer::Span;

/// A home's address and size. The linker has given all kernels that share a variable the same home.
type HomeId = (usize, u64);

/// The homes that have ever been taken.
static HOMES: Lazy<Lock<BTreeMap<HomeId, Home>>> = Lazy::new(Lock::default);

#[derive(Default)]
struct Home {
    tenant: Weak<Place>,
    /// What it held at first, if its object does not record that and it was not all zero.
    first_value: Option<Box<[u8]>>,
}

/// The memory of one variable in one instance.
struct Place {
    span: Span,
    /// `None` for a home.
    copy: Option<Block>,
}

/// One instance of the variables of any number of programs. A variable starts with its first value when a kernel
/// that has it is bound, and lasts while any such kernel is.
#[derive(Default)]
pub struct Variables(Lock<HashMap<HomeId, Weak<Place>>>);

/// A kernel whose launches use one instance of its variables.
///
/// Dropping it waits for its commands if its program's code may be about to be unloaded, as dropping the program
/// does. It never waits for a launch of a kernel that may itself wait.
pub struct BoundKernel(Arc<Binding>);

struct Binding {
    /// A copy of the kernel's own, which leads to `_addresses`.
    descriptor: DescriptorV4,
    _addresses: Box<[*mut u8]>,
    /// In the order of `_addresses`, each with its variable's name.
    places: Vec<(Box<CStr>, Arc<Place>)>,
    program: Arc<Program>,
    /// The kernel of another program that has the homes.
    _host: Option<HeldKernel>,
}

// SAFETY: nothing is written through a descriptor or its table, and the rest is `Send` and `Sync`.
unsafe impl Send for Binding {}
// SAFETY: as above.
unsafe impl Sync for Binding {}

impl Variables {
    /// Fails if another instance has the home of a variable that cannot be anywhere else.
    pub fn bind(&self, program: &Arc<Program>, name: &CStr) -> Result<BoundKernel> {
        let kernel = program.find(name)?;
        let (mut homes, mut known) = (HOMES.lock(), self.0.lock());
        let variables = variables_of(kernel, &mut homes);
        let (mut places, mut new) = (Vec::new(), Vec::new());
        for variable in &variables {
            let id = (variable.home.addr(), variable.size);
            let place = match known.get(&id).and_then(Weak::upgrade) {
                Some(place) => place,
                None => {
                    let place = find_place(variable, homes.entry(id).or_default())?;
                    known.insert(id, Arc::downgrade(&place));
                    new.push((variable, place.span));
                    place
                }
            };
            if variable.is_fixed != 0 && place.copy.is_some() {
                return Err(second_instance(kernel, variable));
            }
            places.push((name_of(variable).into(), place));
        }
        for (variable, span) in new {
            // SAFETY: the compiler wrote this list, and its offsets lie in the variable. No command has the place yet.
            unsafe {
                for pointer in array(variable.pointers, variable.pointer_count) {
                    let (offset, target) = (pointer.offset as usize, pointer.target as usize);
                    let first = variable.first_value.add(offset).cast::<usize>().read_unaligned();
                    let within = first.wrapping_sub(variables[target].home.addr());
                    let moved = places[target].1.span.address().wrapping_byte_add(within);
                    span.address().byte_add(offset).cast::<*mut c_void>().write_unaligned(moved);
                }
            }
        }
        Ok(BoundKernel::new(program, kernel, places))
    }
}

/// An older descriptor lists only `device_global`s, which its code names directly.
fn variables_of(kernel: Kernel, homes: &mut BTreeMap<HomeId, Home>) -> Vec<Variable> {
    if !kernel.variables().is_empty() {
        return kernel.variables().to_vec();
    }
    let describe = |(_, global): (&CStr, &DeviceGlobal)| {
        let home = homes.entry((global.address.addr(), global.size)).or_insert_with(|| {
            // SAFETY: the descriptor gives the variable's bytes, and no instance has used them.
            let bytes = unsafe { array(global.address.cast::<u8>(), global.size) };
            let first_value = bytes.iter().any(|&byte| byte != 0).then(|| bytes.into());
            Home { first_value, ..Home::default() }
        });
        Variable {
            name: global.name,
            home: global.address.cast(),
            size: global.size,
            alignment: 1,
            first_value: home.first_value.as_deref().map_or(ptr::null(), <[u8]>::as_ptr),
            pointers: ptr::null(),
            pointer_count: 0,
            is_fixed: 1,
        }
    };
    kernel.device_globals().map(describe).collect()
}

/// The home if it is free, or else a copy. Either holds the first value.
fn find_place(variable: &Variable, home: &mut Home) -> Result<Arc<Place>> {
    let size = variable.size as usize;
    let is_unused = home.tenant.ptr_eq(&Weak::new());
    let place = if home.tenant.strong_count() == 0 {
        let place = Arc::new(Place { span: Span::new(variable.home, size)?, copy: None });
        home.tenant = Arc::downgrade(&place);
        place
    } else {
        let copy = Block::new(size, variable.alignment as usize)?;
        Arc::new(Place { span: copy.span(), copy: Some(copy) })
    };
    if !is_unused {
        let start = place.span.address().cast::<u8>();
        // SAFETY: both have the variable's size, and no command has the place yet.
        unsafe {
            match variable.first_value.is_null() {
                true => start.write_bytes(0, size),
                false => start.copy_from_nonoverlapping(variable.first_value, size),
            }
        }
    }
    Ok(place)
}

fn name_of(variable: &Variable) -> &CStr {
    // SAFETY: the name is in the kernel's object, which is loaded while we bind the kernel.
    unsafe { CStr::from_ptr(variable.name) }
}

fn second_instance(kernel: Kernel, variable: &Variable) -> crate::Error {
    let name = name_of(variable).to_string_lossy();
    // DPC++ puts a prefix before the name of a variable that is `static`.
    let name = ncpu_names::readable(name.rsplit("____").next().unwrap_or_default().as_bytes());
    let cause = match kernel.variables().is_empty() {
        true => "an earlier release of ncpu compiled its kernels. Link them again",
        false => "a virtual function uses it",
    };
    error!(
        KernelFormat,
        "another context or device is using the variable {name}, which cannot have a second instance because {cause}"
    )
}

impl BoundKernel {
    fn new(program: &Arc<Program>, kernel: Kernel, places: Vec<(Box<CStr>, Arc<Place>)>) -> Self {
        let addresses = places.iter().map(|(_, place)| place.span.address().cast()).collect();
        Self::with_table(program, kernel, places, addresses, None)
    }

    fn with_table(
        program: &Arc<Program>,
        kernel: Kernel,
        places: Vec<(Box<CStr>, Arc<Place>)>,
        addresses: Box<[*mut u8]>,
        host: Option<HeldKernel>,
    ) -> Self {
        let earlier = DescriptorV3 {
            earlier: DescriptorV2 { common: *kernel.descriptor(), better: ptr::null() },
            variables: kernel.variables().as_ptr(),
            variable_count: kernel.variables().len() as u64,
            addresses: addresses.as_ptr(),
        };
        let (versions, suggestions, probes, source, slot) =
            (ptr::null(), ptr::null(), ptr::null(), ptr::null(), ptr::null());
        let plain = DescriptorV4 { earlier, versions, suggestions, probes, probe_count: 0, source, slot };
        let descriptor = DescriptorV4 { earlier, ..*kernel.fourth_part().unwrap_or(&plain) };
        Self(Arc::new(Binding {
            descriptor,
            _addresses: addresses,
            places,
            program: Arc::clone(program),
            _host: host,
        }))
    }

    /// Binds a kernel that was compiled apart from this one, from the same module, to the same instance.
    pub fn bind_alike(&self, program: &Arc<Program>, name: &CStr) -> Result<Self> {
        let kernel = program.find(name)?;
        let ours = HashMap::<_, _>::from_iter(self.0.places.iter().map(|(name, place)| (&**name, place)));
        let share = |variable: &Variable| {
            let name = name_of(variable);
            let fits =
                |place: &&&Arc<Place>| place.span.size() as u64 == variable.size && variable.is_fixed == 0;
            let place = ours.get(name).filter(fits).ok_or_else(|| {
                error!(KernelFormat, "kernel {} cannot share its variable {name:?}", kernel.readable_name())
            })?;
            Ok((name.into(), Arc::clone(place)))
        };
        let variables = variables_of(kernel, &mut HOMES.lock());
        Ok(Self::new(program, kernel, variables.iter().map(share).collect::<Result<_>>()?))
    }

    /// Has a kernel that was compiled again from the same source use the default instance of `first`'s variables.
    pub fn beside(held: &HeldKernel, program: &Arc<Program>, name: &CStr) -> Result<Self> {
        let (first, kernel) = (held.kernel(), program.find(name)?);
        if kernel.uses_variables()
            && (kernel.variable_shapes().is_empty() || kernel.variable_shapes() != first.variable_shapes())
        {
            return Err(error!(KernelFormat, "kernel {} cannot share its variables", kernel.readable_name()));
        }
        Ok(Self::with_table(
            program,
            kernel,
            Vec::new(),
            first.variables().iter().map(|variable| variable.home).collect(),
            Some(held.clone()),
        ))
    }

    #[inline]
    pub fn kernel(&self) -> Kernel<'_> {
        // SAFETY: it is a copy of a descriptor that has been checked, and the binding keeps all that it leads to.
        unsafe { Kernel::from_checked(&self.0.descriptor) }
    }

    /// The instance's memory for a variable of the kernel's module. A `device_global` goes by its `sycl-unique-id`.
    pub fn variable(&self, name: &CStr) -> Option<Span> {
        self.0.places.iter().find(|(known, _)| **known == *name).map(|(_, place)| place.span)
    }
}

impl Drop for BoundKernel {
    fn drop(&mut self) {
        let launches = pending::launches_of(&[self.kernel()].into());
        let transfers = Vec::from_iter(self.0.places.iter().flat_map(|(_, place)| place.span.users()));
        let is_kept_loaded = self.0.program.keeps_code_loaded() || pending::are_left_running();
        for (commands, may_wait) in [(launches, self.kernel().has_flag(MAY_WAIT)), (transfers, false)] {
            if is_kept_loaded || may_wait {
                pending::keep_for(&commands, Arc::clone(&self.0));
            } else {
                pending::wait_for(&commands);
            }
        }
    }
}

impl Kernel<'_> {
    /// Whether it matters to a launch which instance of the variables it gets.
    pub fn uses_variables(self) -> bool {
        self.has_flag(USES_VARIABLES)
            || (self.variables().is_empty() && self.device_globals().next().is_some())
    }
}
