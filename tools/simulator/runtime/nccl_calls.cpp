#include "runtime/nccl_calls.hpp"

#include <cstring>

#include "runtime/copies.hpp"

namespace warpcamp::sim {
namespace {

template <class Number>
Number apply_op(ncclRedOp_t op, Number a, Number b) {
  if (op == ncclMax) return std::max(a, b);
  if (op == ncclMin) return std::min(a, b);
  // Unsigned, so that an overflow wraps round.
  using Wide = std::conditional_t<std::is_integral_v<Number>, u64, Number>;
  return static_cast<Number>(op == ncclProd ? Wide(a) * Wide(b) : Wide(a) + Wide(b));
}

template <class Number>
std::string reduce_letters(ncclRedOp_t op, const std::vector<Letter>& letters) {
  std::string result = letters.front().data;
  for (std::size_t at = 0; at < result.size(); at += sizeof(Number)) {
    Number total{};
    for (const Letter& letter : letters) {
      Number term{};
      std::memcpy(&term, &letter.data[at], sizeof term);
      total = &letter == letters.data() ? term : apply_op(op, total, term);
    }
    if (op == ncclAvg) total /= static_cast<Number>(letters.size());
    std::memcpy(&result[at], &total, sizeof total);
  }
  return result;
}

struct NcclType {
  const char* name;
  std::size_t bytes;
  std::string (*reduce)(ncclRedOp_t, const std::vector<Letter>&) = nullptr;
};

constexpr auto nccl_types = std::to_array<NcclType>({
    {"ncclInt8", 1, reduce_letters<std::int8_t>},
    {"ncclUint8", 1, reduce_letters<u8>},
    {"ncclInt", 4, reduce_letters<std::int32_t>},
    {"ncclUint32", 4, reduce_letters<u32>},
    {"ncclInt64", 8, reduce_letters<s64>},
    {"ncclUint64", 8, reduce_letters<u64>},
    {"ncclHalf", 2},
    {"ncclFloat", 4, reduce_letters<float>},
    {"ncclDouble", 8, reduce_letters<double>},
    {"ncclBfloat16", 2},
});
constexpr std::array nccl_op_names = {"ncclSum", "ncclProd", "ncclMax", "ncclMin", "ncclAvg"};

bool is_between_two(const NcclCall& call) {
  return call.kind == NcclCall::Kind::send || call.kind == NcclCall::Kind::receive;
}

std::string terms_of(const NcclCall& call) {
  std::string terms = format_text("{} {}", call.count, nccl_types[call.type].name);
  if (is_between_two(call)) return terms;
  if (call.op) terms += format_text(" with {}", nccl_op_names[*call.op]);
  if (call.peer) terms += format_text(" and root {}", *call.peer);
  return format_text("{} for {}", call.name, terms);
}

// The manual lets a send wait for its receive, although a short one often does not.
std::string meet_peer(const NcclCall& call) {
  const bool sends = call.kind == NcclCall::Kind::send;
  const auto explain = [&] {
    return Standstill{
        format_text("waits in {} for rank {}", call.name, *call.peer),
        "A send and its receive wait for each other, and hold up all that comes after them. Give "
        "each its counterpart, and put those that have to run together between ncclGroupStart and "
        "ncclGroupEnd.",
        call.origin.user_line()};
  };
  Letter letter = ranks().receive(*call.peer, sends ? Topic::receives : Topic::sends, explain);
  if (letter.terms == terms_of(call)) return std::move(letter.data);
  reporter().report(
      {FindingKind::api_error,
       format_text("This {} is for {}, but rank {}'s {} is for {}.", call.name, terms_of(call),
                   *call.peer, sends ? "ncclRecv" : "ncclSend", letter.terms),
       "Both need the same count, in elements, and the same type. There are no tags: "
       "the calls of two ranks pair up in the order in which they are made.",
       call.origin.user_line()});
}

std::string result_of(const NcclCall& call) {
  if (is_between_two(call)) return meet_peer(call);
  const std::vector<Letter> letters = collect_from_all(terms_of(call), call.origin);
  if (!call.op) {  // In a broadcast, all but the root's are empty.
    std::string joined;
    for (const Letter& letter : letters) joined += letter.data;
    return joined;
  }
  const std::string total = nccl_types[call.type].reduce(*call.op, letters);
  const bool is_scattered = call.kind == NcclCall::Kind::reduce_scatter;
  return total.substr(is_scattered ? ranks().own() * call.target.width : 0, call.target.width);
}

// They are one piece of work, so the race detector would take them to be in order.
void require_apart(const NcclCall& writer, const NcclCall& other) {
  for (const Rows& used : {other.source, other.target}) {
    if (used.width == 0 || writer.target.width == 0) continue;
    if (!used.overlaps(writer.target.start, writer.target.end())) continue;
    reporter().report({FindingKind::race,
                       format_text("This {} writes memory that an {} of the same group uses.",
                                   writer.name, other.name),
                       "The calls of a group run at the same time. Give each a buffer of its own.",
                       writer.origin.user_line(), other.origin.user_line()});
  }
}

}  // namespace

std::size_t element_bytes_of(const NcclCall& call) {
  if (static_cast<std::size_t>(call.type) >= nccl_types.size()) reject("there is no such type");
  if (call.op && static_cast<std::size_t>(*call.op) >= nccl_op_names.size())
    reject("there is no such operation");
  if (call.op && nccl_types[call.type].reduce == nullptr)
    report_unsupported_call("NCCL's reductions of 16-bit numbers");
  return nccl_types[call.type].bytes;
}

void run_nccl_group(const std::vector<NcclCall>& calls, const Work& work) {
  const auto part_for = [&](const NcclCall& call) {
    auto part = std::make_shared<Work>(work);
    part->name = call.name;
    part->origin = call.origin;
    return part;
  };
  for (const NcclCall& call : calls) {
    for (const NcclCall& other : calls) {
      if (&other != &call) require_apart(call, other);
    }
    const Letter letter{terms_of(call), read_buffer(part_for(call), call.source)};
    if (is_between_two(call)) {
      ranks().send(*call.peer, call.kind == NcclCall::Kind::send ? Topic::sends : Topic::receives,
                   letter);
    } else {
      ranks().send_to_all(Topic::collectives, letter);
    }
  }
  for (const NcclCall& call : calls) write_buffer(part_for(call), call.target, result_of(call));
}

}  // namespace warpcamp::sim
