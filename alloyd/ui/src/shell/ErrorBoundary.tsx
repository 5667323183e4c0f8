// The error boundary around each page.

import { Component, type ReactNode } from "react";
import { Failure } from "../kit";

const FAULT = new Error("The studio met a fault on this page. What you saved is safe.");

/** Keeps a fault in one page from blanking the whole studio. */
export class ErrorBoundary extends Component<{ children: ReactNode }> {
  state = { failed: false };

  static getDerivedStateFromError = () => ({ failed: true });

  render() {
    if (!this.state.failed) return this.props.children;
    return <Failure error={FAULT} retry={() => this.setState({ failed: false })} />;
  }
}
