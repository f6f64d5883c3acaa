//! The groups of C parameters that only OpenCL has. Each pointer in them may be null.

use std::ffi::{CStr, c_char, c_void};
use std::marker::PhantomData;

use ncpu_boundary::{Address, Bytes, Host, HostPointer, List, Room, Rows, Sizes, Storage, parameters};
use ncpu_runtime::Placement;

use super::handle::Handle;
use super::result::Reply;
use crate::cl::*;
use crate::error::{Result, code_of};

/// Names and values, up to the name 0.
#[derive(Clone, Copy)]
pub struct Properties<'call, T>(*const T, PhantomData<&'call [T]>);

impl<T: Copy + Default + PartialEq> Properties<'_, T> {
    pub const NULL: Self = Self(std::ptr::null(), PhantomData);

    pub fn pairs(self) -> impl Iterator<Item = [T; 2]> {
        // SAFETY: each name up to the terminator has a value.
        let word = move |index: usize| unsafe { self.0.add(index).read_unaligned() };
        let names =
            (0..).step_by(2).take_while(move |&index| !self.0.is_null() && word(index) != T::default());
        names.map(move |index| [word(index), word(index + 1)]).fuse()
    }

    /// With the terminator, as a query gives them back.
    pub fn to_vec(self) -> Vec<T> {
        self.pairs().flatten().chain((!self.0.is_null()).then(T::default)).collect()
    }
}

/// How to divide a device: a scheme and its numbers, up to a 0.
pub struct Partition<'call>(*const cl_device_partition_property, PhantomData<&'call ()>);

impl Partition<'_> {
    pub fn words(self) -> impl Iterator<Item = cl_device_partition_property> {
        // SAFETY: the iterator stops at the terminator.
        let word = move |index| (!self.0.is_null()).then(|| unsafe { self.0.add(index).read_unaligned() });
        (0..).map_while(move |index| word(index).filter(|&word| word != 0)).fuse()
    }
}

/// Bytes, rows and slices.
#[derive(Clone, Copy)]
pub struct Triple(pub Option<[usize; 3]>);

impl Triple {
    /// # Safety
    /// `first` is null, or points to three numbers.
    pub(super) unsafe fn read(first: *const usize) -> Self {
        // SAFETY: the caller's promise.
        Self((!first.is_null()).then(|| unsafe { first.cast::<[usize; 3]>().read_unaligned() }))
    }
}

/// A sub-buffer's kind and its description. It holds the origin and the size, if the kind is a region.
pub struct Region(pub Option<[usize; 2]>);

/// A box that a command moves between a buffer and the user's memory. Of each pair, the buffer's comes first.
pub struct HostRectangle<'call> {
    origins: [Triple; 2],
    region: Triple,
    pitches: [[usize; 2]; 2],
    host: *const c_void,
    call: PhantomData<&'call ()>,
}

impl<'call> HostRectangle<'call> {
    /// The origin, the region and the pitches, in the buffer and on the host.
    pub fn sides(&self) -> [(Triple, Triple, [usize; 2]); 2] {
        [0, 1].map(|side| (self.origins[side], self.region, self.pitches[side]))
    }

    pub fn on_host(&self) -> Result<Rows<'call>> {
        let (origin, region) = self.origins[1].0.zip(self.region.0).ok_or(CL_INVALID_VALUE)?;
        let placement = Placement::new(origin, region, self.pitches[1][0], self.pitches[1][1]);
        // SAFETY: the caller of the API answers for the memory that its command touches.
        placement.and_then(|placement| unsafe { Rows::at(self.host, placement) }).map_err(code_of)
    }
}

/// A target, the value of its bytes, and its size.
pub struct HostSet<'call> {
    pub target: Host<'call>,
    pub value: cl_int,
}

/// A new buffer's flags and size, and the user's memory that it uses or copies.
pub struct NewBuffer<'call> {
    flags: cl_mem_flags,
    host: Host<'call>,
}

impl<'call> NewBuffer<'call> {
    pub fn parts(&self) -> (cl_mem_flags, usize, Address) {
        (self.flags, self.host.size(), self.host.address())
    }

    pub fn storage(self) -> ncpu_runtime::Result<Storage> {
        new_storage(self.flags, self.host)
    }
}

/// The memory of a new buffer or image, which the user has asked for with these flags.
pub(super) fn new_storage(flags: cl_mem_flags, host: Host) -> ncpu_runtime::Result<Storage> {
    if flags & CL_MEM_USE_HOST_PTR != 0 {
        // SAFETY: with this flag, the user keeps the memory for as long as the object and its commands.
        Ok(unsafe { Storage::over(host.memory()?) })
    } else if flags & CL_MEM_COPY_HOST_PTR != 0 {
        Storage::copy_of(host.memory()?)
    } else {
        Storage::new(host.size())
    }
}

/// A range without its local size, and room for that.
pub struct SizesToSuggest<'call> {
    pub sizes: Sizes,
    pub local_size: Room<'call, usize>,
}

/// A count, and as many addresses and sizes.
pub struct Migrated<'call> {
    pub addresses: List<'call, Address>,
    pub sizes: List<'call, usize>,
}

/// A count, and as many strings and lengths. A string without a length is terminated.
pub struct Sources<'call> {
    strings: List<'call, *const c_char>,
    lengths: List<'call, usize>,
}

impl<'call> Sources<'call> {
    /// `None` if there is none, or if one is null.
    pub fn texts(self) -> Option<Vec<&'call [u8]>> {
        let mut lengths = self.lengths.values();
        // SAFETY: the caller of the API passes these strings.
        let text = |string: *const c_char| unsafe {
            match lengths.next() {
                None | Some(0) => terminated(string),
                Some(length) => Bytes::new(length, string.cast::<u8>()).get(),
            }
        };
        self.strings.non_empty()?.map(text).collect()
    }
}

/// # Safety
/// `string` is null, or a C string that is valid for `'call`.
unsafe fn terminated<'call>(string: *const c_char) -> Option<&'call [u8]> {
    // SAFETY: the caller's promise.
    (!string.is_null()).then(|| unsafe { CStr::from_ptr(string) }.to_bytes())
}

/// A count, and as many programs and names.
pub struct Headers<'call, Program> {
    pub programs: List<'call, Handle<Program>>,
    names: List<'call, *const c_char>,
}

impl<'call, Program> Headers<'call, Program> {
    /// `None` if the array does not go with the count, or if one is null.
    pub fn names(&self) -> Option<Vec<&'call [u8]>> {
        // SAFETY: the caller of the API passes these strings.
        self.names.consistent()?.map(|name| unsafe { terminated(name) }).collect()
    }
}

/// A count, and as many devices, lengths, binaries and places for a status.
pub struct Binaries<'call, Device> {
    pub devices: List<'call, Handle<Device>>,
    lengths: List<'call, usize>,
    binaries: List<'call, *const u8>,
    pub statuses: Room<'call, cl_int>,
}

impl<'call, Device> Binaries<'call, Device> {
    /// `None` stands for what is null or empty.
    pub fn contents(&self) -> Option<impl Iterator<Item = Option<&'call [u8]>> + use<'call, Device>> {
        // SAFETY: the caller of the API passes this many bytes.
        let bytes = |(length, first)| unsafe { Bytes::new::<u8>(length, first) }.get().filter(|_| length > 0);
        Some(self.lengths.non_empty()?.zip(self.binaries.non_empty()?).map(bytes))
    }
}

/// A question about a program, and its reply. One answer goes through pointers in the user's array.
pub struct ProgramQuery<'call> {
    name: cl_program_info,
    reply: Reply<'call>,
    /// Empty for any other question.
    places: List<'call, *mut u8>,
}

impl<'call> ProgramQuery<'call> {
    pub fn parts(&self) -> (cl_program_info, &Reply<'call>) {
        (self.name, &self.reply)
    }

    /// Answers the question for the binaries, or else that for their sizes, by which the user makes room for them.
    pub fn binaries(&self, binaries: &[Vec<u8>]) -> Result {
        if self.name != CL_PROGRAM_BINARIES {
            return self.reply.list(&Vec::from_iter(binaries.iter().map(Vec::len)));
        }
        self.reply.size_only(binaries.len() * size_of::<*mut u8>())?;
        for (place, binary) in self.places.values().zip(binaries).filter(|(place, _)| !place.is_null()) {
            // SAFETY: the caller of the API passes room for the binary.
            unsafe { place.copy_from(binary.as_ptr(), binary.len()) };
        }
        Ok(())
    }
}

parameters! {
    [T] Properties<'call, T> = |first: *const T| Properties(first, PhantomData);
    [] Partition<'call> = |first: *const cl_device_partition_property| Partition(first, PhantomData);
    // SAFETY: the caller of the API passes three numbers.
    [] Triple = |first: *const usize| unsafe { Triple::read(first) };
    [] SizesToSuggest<'call> = |dimensions: u32, offset: *const usize, global: *const usize, local: *mut usize| {
        let raw = (dimensions, (offset, (global, (std::ptr::null::<usize>(), ()))));
        // SAFETY: it passes null, or an element for each of a valid number of dimensions.
        unsafe { SizesToSuggest { sizes: Sizes::take(raw).0?, local_size: Room::new(dimensions.min(3) as usize, local) } }
    };
    [] Region = |kind: cl_buffer_create_type, description: *const c_void| {
        let is_region = kind == CL_BUFFER_CREATE_TYPE_REGION && !description.is_null();
        // SAFETY: with this kind, it passes a `cl_buffer_region`.
        Region(is_region.then(|| unsafe { description.cast::<[usize; 2]>().read_unaligned() }))
    };
    [Pointer: HostPointer] HostRectangle<'call> = |
        buffer_origin: *const usize, host_origin: *const usize, region: *const usize,
        buffer_row: usize, buffer_slice: usize, host_row: usize, host_slice: usize, host: Pointer,
    | {
        // SAFETY: it passes three numbers for each.
        let [buffer_origin, host_origin, region] = unsafe { [buffer_origin, host_origin, region].map(|first| Triple::read(first)) };
        let (origins, pitches) = ([buffer_origin, host_origin], [[buffer_row, buffer_slice], [host_row, host_slice]]);
        HostRectangle { origins, region, pitches, host: host.get(), call: PhantomData }
    };
    [] HostSet<'call> = |target: *mut c_void, value: cl_int, size: usize| {
        // SAFETY: it answers for the memory that its command touches.
        HostSet { target: unsafe { Host::new(target, size) }, value }
    };
    [] NewBuffer<'call> = |flags: cl_mem_flags, size: usize, host: *mut c_void| {
        // SAFETY: it passes this much memory with either of the flags for which `storage` uses it.
        NewBuffer { flags, host: unsafe { Host::new(host, size) } }
    };
    [] Migrated<'call> = |count: u32, addresses: *mut *const c_void, sizes: *const usize| {
        // SAFETY: it passes this many of each.
        unsafe { Migrated { addresses: List::new(count as usize, addresses), sizes: List::new(count as usize, sizes) } }
    };
    [] Sources<'call> = |count: u32, strings: *mut *const c_char, lengths: *const usize| {
        // SAFETY: as above.
        unsafe { Sources { strings: List::new(count as usize, strings), lengths: List::new(count as usize, lengths) } }
    };
    [Program] Headers<'call, Program> = |count: u32, programs: *const cl_program, names: *mut *const c_char| {
        // SAFETY: as above.
        unsafe { Headers { programs: List::new(count as usize, programs), names: List::new(count as usize, names) } }
    };
    [Device] Binaries<'call, Device> = |
        count: u32, devices: *const cl_device_id, lengths: *const usize, binaries: *mut *const u8, statuses: *mut cl_int,
    | {
        let count = count as usize;
        // SAFETY: as above.
        unsafe {
            let (devices, lengths) = (List::new(count, devices), List::new(count, lengths));
            Binaries { devices, lengths, binaries: List::new(count, binaries), statuses: Room::new(count, statuses) }
        }
    };
    [] ProgramQuery<'call> = |name: cl_program_info, room: usize, value: *mut c_void, size: *mut usize| {
        let count = if name == CL_PROGRAM_BINARIES { room / size_of::<*mut u8>() } else { 0 };
        // SAFETY: it passes this much room, which for that question holds pointers.
        unsafe { ProgramQuery { name, reply: Reply::new(room, value, size), places: List::new(count, value.cast::<*mut u8>()) } }
    };
}
