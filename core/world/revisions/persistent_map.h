#pragma once

#include <algorithm>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

namespace curvecast {

// Items in order of their `key()`, as an AVL tree whose nodes are never changed. A copy costs
// nothing, and a change to one copy costs O(log n) and shares the rest with the others. Different
// copies may be used from different threads.
template <typename Item>
class PersistentMap {
 public:
  using ItemPtr = std::shared_ptr<const Item>;

  // Null if there is no such item. The reference lives until this map is changed or destroyed.
  [[nodiscard]] const ItemPtr& Find(std::string_view key) const {
    for (const Node* node = root_.get(); node != nullptr;) {
      const int order = key.compare(node->key);
      if (order == 0) return node->item;
      node = (order < 0 ? node->left : node->right).get();
    }
    static const ItemPtr kNone;
    return kNone;
  }

  // Adds `item`, or replaces the one with its key.
  void Put(ItemPtr item) { root_ = Put(root_, std::move(item)); }

  void Erase(std::string_view key) { root_ = Erase(root_, key); }

  // Calls `visit(item)` in order, from the first key that is not less than `from`, for as long as
  // it returns true.
  template <typename Visit>
  void ForEachFrom(std::string_view from, Visit&& visit) const {
    Walk(root_.get(), from, visit);
  }

  // Adds to `branches` the small subtrees that no other map has. With those held, this map is quick
  // to destroy, and they can then be freed one by one.
  void HoldBranches(std::vector<std::shared_ptr<const void>>& branches) const {
    HoldBranches(root_, branches);
  }

 private:
  struct Node;
  using NodePtr = std::shared_ptr<const Node>;
  struct Node {
    std::string_view key;  // Points into `item`.
    NodePtr left;
    NodePtr right;
    ItemPtr item;
    int height;
  };

  static int Height(const NodePtr& node) { return node ? node->height : 0; }

  static NodePtr Join(NodePtr left, ItemPtr item, NodePtr right) {
    const int height = 1 + std::max(Height(left), Height(right));
    const std::string_view key = item->key();
    return std::make_shared<const Node>(
        Node{key, std::move(left), std::move(right), std::move(item), height});
  }

  // As Join, for sides whose heights may differ by two.
  static NodePtr Balance(const NodePtr& left, const ItemPtr& item, const NodePtr& right) {
    if (Height(left) > Height(right) + 1) {
      const NodePtr& inner = left->right;
      if (Height(left->left) >= Height(inner)) {
        return Join(left->left, left->item, Join(inner, item, right));
      }
      return Join(Join(left->left, left->item, inner->left), inner->item,
                  Join(inner->right, item, right));
    }
    if (Height(right) > Height(left) + 1) {
      const NodePtr& inner = right->left;
      if (Height(right->right) >= Height(inner)) {
        return Join(Join(left, item, inner), right->item, right->right);
      }
      return Join(Join(left, item, inner->left), inner->item,
                  Join(inner->right, right->item, right->right));
    }
    return Join(left, item, right);
  }

  static NodePtr Put(const NodePtr& node, ItemPtr item) {
    if (!node) return Join(nullptr, std::move(item), nullptr);
    const int order = std::string_view(item->key()).compare(node->key);
    if (order < 0) return Balance(Put(node->left, std::move(item)), node->item, node->right);
    if (order > 0) return Balance(node->left, node->item, Put(node->right, std::move(item)));
    return Join(node->left, std::move(item), node->right);
  }

  static NodePtr Erase(const NodePtr& node, std::string_view key) {
    if (!node) return nullptr;
    const int order = key.compare(node->key);
    if (order < 0) return Balance(Erase(node->left, key), node->item, node->right);
    if (order > 0) return Balance(node->left, node->item, Erase(node->right, key));
    if (!node->right) return node->left;
    const Node* next = node->right.get();
    while (next->left) next = next->left.get();
    return Balance(node->left, next->item, Erase(node->right, next->key));
  }

  static void HoldBranches(const NodePtr& node,
                           std::vector<std::shared_ptr<const void>>& branches) {
    constexpr int kBranchHeight = 7;
    if (node.use_count() != 1) return;
    if (node->height <= kBranchHeight) return branches.push_back(node);
    HoldBranches(node->left, branches);
    HoldBranches(node->right, branches);
  }

  template <typename Visit>
  static bool Walk(const Node* node, std::string_view from, Visit& visit) {
    if (node == nullptr) return true;
    if (node->key < from) return Walk(node->right.get(), from, visit);
    return Walk(node->left.get(), from, visit) && visit(node->item) &&
           Walk(node->right.get(), {}, visit);
  }

  NodePtr root_;
};

}  // namespace curvecast
