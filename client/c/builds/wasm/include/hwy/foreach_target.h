#pragma once

// WebAssembly has one instruction set, so no source is included again.
