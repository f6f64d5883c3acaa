// Integrates 4 / (1 + x^2) over several ranks. Each runs its kernel on the cores that it was given.
//
//   MPICH_CXX=ncpu-cxx mpicxx -O2 pi.cpp -o pi      (Open MPI: OMPI_CXX)
//   mpiexec -n 2 -bind-to core ./pi
#include <filesystem>
#include <mpi.h>
#include <sched.h>
#include <sycl/sycl.hpp>

static double integrate(sycl::queue &queue, size_t first, size_t end, size_t intervals) {
  double sum = 0;
  {
    sycl::buffer<double> total(&sum, 1);
    queue.submit([&](sycl::handler &handler) {
      auto reduction = sycl::reduction(total, handler, sycl::plus<>());
      handler.parallel_for(sycl::range(end - first), reduction, [=](sycl::id<1> i, auto &partial) {
        double x = (first + i[0] + 0.5) / intervals;
        partial += 4 / (1 + x * x);
      });
    });
  }
  return sum / intervals;
}

// The cores that any thread of this process may run on.
static cpu_set_t cores_in_use() {
  cpu_set_t all{}, own;
  for (auto &thread : std::filesystem::directory_iterator("/proc/self/task"))
    if (sched_getaffinity(std::stoi(thread.path().filename()), sizeof own, &own) == 0)
      CPU_OR(&all, &all, &own);
  return all;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int rank, ranks;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  cpu_set_t given = cores_in_use();

  const size_t intervals = 10'000'000;
  sycl::queue queue;
  double part = integrate(queue, intervals * rank / ranks, intervals * (rank + 1) / ranks, intervals), pi;
  MPI_Reduce(&part, &pi, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);

  cpu_set_t used = cores_in_use();
  std::printf("rank %d: given %d cores, runs kernels on %u threads, %s\n", rank, CPU_COUNT(&given),
              queue.get_device().get_info<sycl::info::device::max_compute_units>(),
              CPU_EQUAL(&given, &used) ? "stays on its cores" : "has left its cores");
  if (rank == 0)
    std::printf("pi = %.9f\n", pi);
  MPI_Finalize();
}
