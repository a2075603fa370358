#include "helper_service.h"

#include <atomic>
#include <charconv>
#include <filesystem>
#include <thread>

#include "http_store.h"
#include "kflags/support/files.h"

namespace kflags {
namespace {

constexpr Deadline kNoDeadline = Deadline::max();

std::string startupText(const std::string& name) {
  return environmentVariable("CRSH_" + name).value_or("");
}

unsigned startupNumber(const std::string& name) {
  const std::string text = startupText(name);
  unsigned number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

std::string replyOf(bool wasDone) {
  return encode(wasDone ? HelperStatus::kOk : HelperStatus::kNotDone);
}

class HelperService {
 public:
  HelperService() {
    std::string token;
    for (unsigned i = 0; i < startupNumber("NUM_ATTR"); ++i) {
      const std::string name = startupText(strf("ATTR_KEY_{}", i));
      if (name == kTokenAttribute) {
        token = startupText(strf("ATTR_VALUE_{}", i));
      } else {
        remarks_.push_back(strf("the attribute {} is not known", name));
      }
    }
    // This process has nowhere to print, so bad settings become the answer to every request.
    try {
      store_.emplace(serverAddress(startupText("URL"), token));
    } catch (const Error& failure) {
      refusal_ = failure.what();
    }
    std::error_code ignored;
    std::filesystem::current_path("/", ignored);  // The build's disk may be unmounted.
  }

  [[noreturn]] void serve() {
    while (isWanted()) {
      std::unique_ptr<LocalSocket> client = listener_->accept(deadlineIn(std::chrono::seconds(1)));
      if (!client) continue;
      lastUse_ = std::chrono::steady_clock::now();
      std::thread([this, socket = std::move(client)] { serveClient(*socket); }).detach();
    }
    end();
  }

 private:
  [[nodiscard]] bool ownsSocket() const { return linkStatusOf(endpoint_) == socketFile_; }

  [[nodiscard]] bool isWanted() const {
    const bool isIdle = idleTime_.count() > 0 && hasPassed(lastUse_.load() + idleTime_);
    return openRequests_ > 0 || (ownsSocket() && !isIdle);
  }

  [[noreturn]] void end() const {
    if (ownsSocket()) removeEmpty(endpoint_);
    exitProcess(0);
  }

  void serveClient(LocalSocket& client) {
    using enum HelperCapability;
    const HelperReader reader{client, kNoDeadline};
    try {
      client.send(kHelperProtocolVersion + shortField(encode(kGetPutRemove, kInfo)), kNoDeadline);
      while (true) {
        const auto request = reader.plain<HelperRequest>();
        ++openRequests_;
        const std::shared_ptr<void> whileOpen(nullptr, [this](void*) {
          lastUse_ = std::chrono::steady_clock::now();
          --openRequests_;
        });
        client.send(replyTo(request, reader), kNoDeadline);
      }
    } catch (const std::exception&) {
      return;  // The client has gone, or cannot be understood.
    }
  }

  std::string replyTo(HelperRequest request, const HelperReader& reader) {
    using enum HelperRequest;
    if (request == kStop) {
      reader.socket.send(replyOf(true), kNoDeadline);
      end();
    }
    if (request == kInfo) {
      std::string reply = shortField("kflags-storage " KFLAGS_VERSION);
      reply += static_cast<char>(remarks_.size());
      for (const std::string& remark : remarks_) reply += shortField(remark);
      return reply;
    }
    if (!contains(std::array{kGet, kPut, kRemove}, request)) throw SocketClosed();
    const std::string name = hexOf(reader.shortField());
    std::optional<std::string> value;
    if (request == kPut) {
      static_cast<void>(reader.plain<char>());  // Its flags. A helper may always overwrite.
      if (!(value = reader.value())) throw SocketClosed();
    }
    try {
      if (!store_) throw Error(refusal_);
      if (request == kRemove) return replyOf(store_->remove(name));
      if (value) {
        store_->put(name, *value);
        return replyOf(true);
      }
      value = store_->get(name);
      return value ? encode(HelperStatus::kOk, *value) : replyOf(false);
    } catch (const Error& failure) {
      return encode(HelperStatus::kError) + shortField(failure.what());
    }
  }

  const std::string endpoint_ = absolutePath(startupText("IPC_ENDPOINT"));
  const std::unique_ptr<LocalListener> listener_ = LocalListener::listen(endpoint_);
  const FileStatus socketFile_ = linkStatusOf(endpoint_);
  const std::chrono::seconds idleTime_{startupNumber("IDLE_TIMEOUT")};  // Zero for no limit.
  std::optional<HttpStore> store_;
  std::string refusal_;  // Why there is no store.
  Strings remarks_;      // For the client's log.
  std::atomic<Deadline> lastUse_ = std::chrono::steady_clock::now();
  std::atomic<unsigned> openRequests_ = 0;
};

}  // namespace

void serveUntilIdle() { HelperService().serve(); }

}  // namespace kflags
