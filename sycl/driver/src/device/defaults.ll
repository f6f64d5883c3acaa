; Linked into every program, to make ncpu its default device. It never changes what the user has set.
;
;   selector             allow list   supplies
;   unset                unset        both, so that no other back end is even started
;   names native_cpu,    unset        an allow list that hides nothing, since Intel's SYCL library
;   or any back end (*:)              otherwise hides the devices of other vendors
;   anything else                     nothing

@selector = private constant [23 x i8] c"ONEAPI_DEVICE_SELECTOR\00"
@allow_list = private constant [22 x i8] c"SYCL_DEVICE_ALLOWLIST\00"
@back_end = private constant [11 x i8] c"native_cpu\00"
@any_back_end = private constant [3 x i8] c"*:\00"
@select_ours = private constant [15 x i8] c"native_cpu:cpu\00"
@allow_ours = private constant [23 x i8] c"BackendName:native_cpu\00"
@allow_all = private constant [45 x i8] c"DeviceType:cpu|DeviceType:gpu|DeviceType:acc\00"

; The link note, version 1. The adapter runs commands inside `submit` for a program that lacks it, as the first
; release did for the programs that it linked. The fields are the two sizes, the type, the owner and the version.
@link_note = private constant { i32, i32, i32, [8 x i8], i32 }
  { i32 5, i32 4, i32 1, [8 x i8] c"ncpu\00\00\00\00", i32 1 }, section ".note.ncpu", align 4

; Priority 0 is ahead of any constructor of the user's, which may well make a queue.
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }]
  [{ i32, ptr, ptr } { i32 0, ptr @ncpu_supply_default_device, ptr null }]

define internal void @ncpu_supply_default_device() nounwind {
  %users_list = call ptr @getenv(ptr @allow_list)
  %has_list = icmp ne ptr %users_list, null
  br i1 %has_list, label %done, label %no_list

no_list:
  %users_selector = call ptr @getenv(ptr @selector)
  %has_selector = icmp ne ptr %users_selector, null
  br i1 %has_selector, label %selector_only, label %neither

neither:
  call i32 @setenv(ptr @selector, ptr @select_ours, i32 0)
  call i32 @setenv(ptr @allow_list, ptr @allow_ours, i32 0)
  br label %done

selector_only:
  %mention = call ptr @strstr(ptr %users_selector, ptr @back_end)
  %names_ours = icmp ne ptr %mention, null
  %wildcard = call ptr @strstr(ptr %users_selector, ptr @any_back_end)
  %names_any = icmp ne ptr %wildcard, null
  %may_mean_ours = or i1 %names_ours, %names_any
  br i1 %may_mean_ours, label %show_all, label %done

show_all:
  call i32 @setenv(ptr @allow_list, ptr @allow_all, i32 0)
  br label %done

done:
  ret void
}

declare ptr @getenv(ptr)
declare i32 @setenv(ptr, ptr, i32)
declare ptr @strstr(ptr, ptr)
