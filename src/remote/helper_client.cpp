#include "kflags/remote/helper_client.h"

#include "helper_process.h"
#include "kflags/support/files.h"

namespace kflags {

struct HelperClient::Connection {
  void ask(HelperRequest request, std::string_view key, Deadline deadline) const {
    socket->send(encode(request) + shortField(key), deadline);
  }

  std::unique_ptr<LocalSocket> socket;
  bool hasUnreadValue = false;
};

HelperClient::HelperClient(RemoteSettings settings)
    : settings_(std::move(settings)), process_(std::make_unique<HelperProcess>(settings_)) {}

HelperClient::~HelperClient() = default;

const std::string& HelperClient::program() const { return process_->program; }

const std::string& HelperClient::endpoint() const { return process_->endpoint; }

std::unique_ptr<HelperClient::Connection> HelperClient::newConnection(Deadline deadline) const {
  auto connection = std::make_unique<Connection>(Connection{process_->connect(deadline)});
  const HelperReader greeting{*connection->socket, deadline};
  if (greeting.plain<char>() != kHelperProtocolVersion ||
      !has(greeting.shortField(), encode(HelperCapability::kGetPutRemove)))
    throw Error(strf("{} does not speak version 1 of ccache's protocol", fileName(program())));
  return connection;
}

// A helper ends when it is idle, so a closed connection gets one more try, with a new one.
void HelperClient::exchange(Deadline deadline, const Exchange& talk) {
  for (const bool isFirstTry : {true, false}) {
    std::unique_ptr<Connection> connection;
    if (const std::lock_guard lock(mutex_); isFirstTry && !unused_.empty()) {
      connection = std::move(unused_.back());
      unused_.pop_back();
    }
    try {
      if (!connection) connection = newConnection(deadline);
      talk(*connection, {*connection->socket, deadline});
    } catch (const SocketClosed&) {
      continue;
    } catch (const SocketTimedOut&) {
      throw Error(kTimedOutReason);
    }
    const std::lock_guard lock(mutex_);
    if (!connection->hasUnreadValue) unused_.push_back(std::move(connection));
    return;
  }
  throw Error(strf("{} closes the connection", fileName(program())));
}

bool HelperClient::readStatus(const HelperReader& reply) const {
  const auto status = reply.plain<HelperStatus>();
  if (status == HelperStatus::kOk || status == HelperStatus::kNotDone)
    return status == HelperStatus::kOk;
  throw Error(oneLine(settings_.withoutSecrets(reply.shortField())));
}

std::optional<std::string> HelperClient::get(std::string_view key, Deadline deadline) {
  std::optional<std::string> value;
  exchange(deadline, [&](Connection& connection, const HelperReader& reply) {
    connection.ask(HelperRequest::kGet, key, deadline);
    if (!readStatus(reply)) return;
    value = reply.value();
    connection.hasUnreadValue = !value;
    if (!value) value = "";
  });
  return value;
}

void HelperClient::put(std::string_view key, std::string_view value, Deadline deadline) {
  exchange(deadline, [&](Connection& connection, const HelperReader& reply) {
    connection.ask(HelperRequest::kPut, key, deadline);
    connection.socket->send(encode(kOverwriteFlag, uint64_t{value.size()}), deadline);
    connection.socket->send(value, deadline);
    if (!readStatus(reply)) throw Error("the server does not store an entry");
  });
}

void HelperClient::remove(std::string_view key, Deadline deadline) {
  exchange(deadline, [&](Connection& connection, const HelperReader& reply) {
    connection.ask(HelperRequest::kRemove, key, deadline);
    static_cast<void>(readStatus(reply));
  });
}

}  // namespace kflags
