from pathlib import Path

from spack_repo.builtin.build_systems.cmake import CMakePackage

from spack.package import *


class Offze(CMakePackage):
    """A thin C11 library that runs offline-compiled kernels through oneAPI Level Zero."""

    # The checkout that holds this file.
    git = Path(__file__).resolve().parents[6].as_uri()

    license("Apache-2.0")

    version("main", branch="main")

    variant("fortran", default=True, description="Build the Fortran module")
    variant(
        "intel_gpus",
        values=any_combination_of("pvc", "bmg", "dg2", "mtl", "lnl", "ptl"),
        description="Give offze's own kernels images for these GPUs, with the system's ocloc",
    )

    depends_on("c", type="build")
    depends_on("fortran", type="build", when="+fortran")
    depends_on("cmake@3.20:", type="build")
    depends_on("libffi")
    depends_on("zlib-api")
    depends_on("oneapi-level-zero")
    # Its clang and llvm-spirv compile kernels, whichever compiler builds the library.
    depends_on("intel-oneapi-compilers@2025:", type=("build", "run"))

    # Spack has no package of these.
    resource(
        name="spirv-headers",
        git="https://github.com/KhronosGroup/SPIRV-Headers.git",
        tag="vulkan-sdk-1.4.309.0",
        placement="spirv-headers",
    )

    def name_kernel_tools(self, env):
        oneapi = self.spec["intel-oneapi-compilers"].package
        env.set("OFFZE_LLVM", oneapi.component_prefix.bin)

    def setup_build_environment(self, env):
        self.name_kernel_tools(env)

    def setup_run_environment(self, env):
        self.name_kernel_tools(env)

    def setup_dependent_build_environment(self, env, dependent_spec):
        self.name_kernel_tools(env)

    def cmake_args(self):
        gpus = [gpu for gpu in self.spec.variants["intel_gpus"].value if gpu != "none"]
        headers = join_path(self.stage.source_path, "spirv-headers", "include")
        return [
            self.define("OFFZE_SPIRV_INCLUDE_DIR", headers),
            self.define("OFFZE_INTEL_GPUS", gpus),
            self.define_from_variant("OFFZE_BUILD_FORTRAN", "fortran"),
            self.define("OFFZE_BUILD_EXAMPLES", False),
            self.define("OFFZE_BUILD_TESTS", False),
        ]
