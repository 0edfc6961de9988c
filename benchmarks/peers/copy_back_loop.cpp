// The loop that people write by hand: poison the output, launch, copy it to the host if it is not there, and memcmp.
#include <cstring>
#include <memory>

#include "jobs.hpp"

namespace samebits::bench {

void add_copy_back_loop(Suite& suite) {
  suite.peers["copy_back_loop"] = [on_gpu = suite.on_gpu](const Stage& stage) {
    const auto stand = std::make_shared<Stand>(stage, stage.kernel->variants.front());
    const auto same = std::make_shared<bool>();
    const auto run = [=] {
      stand->poison();
      stand->launch();
      const std::byte* actual = on_gpu ? stand->fetch()[0].bytes().data() : stand->state().buffers[0].data;
      const auto expected = stand->reference()[0].bytes();
      *same = std::memcmp(actual, expected.data(), expected.size()) == 0;
    };
    return Job{run, [same] { return *same; }};
  };
}

}  // namespace samebits::bench
