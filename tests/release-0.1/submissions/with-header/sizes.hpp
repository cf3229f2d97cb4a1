#pragma once

constexpr int my_block_size = 256;
